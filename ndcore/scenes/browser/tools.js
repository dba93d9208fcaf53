// Adding, moving and removing a map's points. A trace of points has its class in `meta`.

const REACH = { mouse: 7, pen: 10, touch: 18 };

class Tools {
  constructor(view, adds) {
    const group = `tool-${now()}`;
    const tools = [...adds.map((name, column) => [column, `Add ${name}`]), ["move", "Move"], ["remove", "Remove"]];
    this.view = view;
    this.tool = tools.some(([tool]) => tool === app.tool) ? app.tool : adds.length ? Math.min(1, adds.length - 1) : "move";
    const buttons = tools.map(([tool, label]) => {
      const onchange = () => (this.tool = app.tool = tool);
      return make("label", { title: label }, make("input", { type: "radio", name: group, checked: tool === this.tool, onchange }), label);
    });
    this.element = make("div", { className: "nd-choices", role: "radiogroup", ariaLabel: "What a click on the map does" }, ...buttons);
  }

  pointUnder(frame, event) {
    const place = frame.placeOf(event);
    const traces = this.view.plots[0].chart.figure.data.filter((trace) => trace.meta !== undefined);
    const found = traces.map((trace) => ({ trace, ...frame.nearest(trace.x, trace.y, place) }));
    const { trace, index, pixels } = found.reduce((best, each) => (each.pixels <= best.pixels ? each : best));
    const reach = REACH[event.pointerType] * (typeof this.tool === "number" ? 1 : 1.6);
    return pixels <= reach ? { column: trace.meta < 0 ? null : trace.meta, start: [trace.x[index], trace.y[index]] } : null;
  }

  // A finger drags points only with the Move tool. Otherwise it scrolls the page.
  grab(frame, event) {
    return (event.pointerType !== "touch" || this.tool === "move") && this.pointUnder(frame, event);
  }

  drag(frame, { clientX, clientY }) {
    this.ghost ??= document.body.appendChild(make("div", { className: "nd-ghost" }));
    this.ghost.style.cssText = `left: ${clientX}px; top: ${clientY}px; color: ${this.view.look.ink}`;
  }

  drop(frame, event, point) {
    this.cancel();
    this.view.click({ ...point, end: frame.placeOf(event) });
  }

  cancel() {
    this.ghost?.remove();
    this.ghost = null;
  }

  tap(frame, event) {
    if (typeof this.tool === "number") return this.view.click({ column: this.tool, end: frame.placeOf(event) });
    const point = this.tool === "remove" && this.pointUnder(frame, event);
    if (point) this.view.click(point);
  }
}
