// One Plotly chart of a scene.

// All that an animation repaints. Any other change takes a full redraw.
const ANIMATED = /^data\.\d+\.(x|y|text|hovertext)$/;

class Plot {
  constructor(view) {
    this.view = view;
    this.element = make("div", { role: "figure" });
    this.holder = make("div", {}, this.element);
    this.hiddenNames = new Set();
    this.watcher = new ResizeObserver(() => this.drawn && this.width !== this.holder.clientWidth && this.draw());
    this.watcher.observe(this.holder);
    for (const type of ["pointermove", "pointerdown"]) this.element.addEventListener(type, () => this.wordCells(), true);
    followPointer(this.element, () => view.pointerHandler(this));
  }

  load(chart) {
    const { figure, cells } = chart;
    const scale = this.view.data.scale;
    this.chart = chart;
    this.shown = null;
    for (const side of "lrtb") figure.layout.margin[side] *= scale;
    figure.layout.title.font.size *= scale;
    this.ownHeight = figure.layout.height * scale;
    this.element.dataset.chart = chart.name;
    this.element.ariaLabel = figure.layout.title.text.replace(/<[^>]*>/g, "");
    this.holder.style.cssText = `flex: ${chart.width} 1 ${chart.width * 14}rem; overflow-x: ${chart.least_pixels ? "auto" : "visible"}`;
    this.setHeight(this.view.height);
    if (cells) for (const key of ["text", "customdata"]) figure.data[0][key] = cells.sets[0].map((line) => line.map(() => ""));
    this.worded = undefined;
    // An animation may skip the traces that never move, but it removes any layer in which it has no trace.
    const moving = new Set(Object.keys(chart.moves).map((path) => Number(path.split(".")[1])));
    const layers = figure.data.map(({ type, yaxis, zorder }) => `${type} ${yaxis} ${zorder}`);
    const needed = (i) => moving.has(i) || layers.indexOf(layers[i]) === i || figure.data[i].type !== "scatter";
    this.animated = layers.map((_, i) => i).filter((i) => this.view.scene.case || this.view.scene.quiz || needed(i));
  }

  // Words for thousands of cells take a while, so they are made only once a pointer could show them.
  wordCells() {
    const { figure, cells } = this.chart ?? {};
    const stop = this.shown?.stop;
    if (!cells || stop === undefined || this.worded === stop) return;
    const { text, customdata } = figure.data[0];
    const chance = (rank, i, j) => `${cells.names[cells.likeliest[rank][i][j]]}: ${cells.percents[cells.shares[rank][i][j]]}`;
    text.forEach((line, i) =>
      line.forEach((_, j) => {
        line[j] = cells.words[cells.sets[stepAt((step) => cells.enters[step]?.[i][j], stop)][i][j]];
        customdata[i][j] ||= cells.shares.map((_, rank) => chance(rank, i, j)).join("<br>");
      }),
    );
    this.worded = stop;
  }

  setHeight(height) {
    this.element.style.height = `${(this.chart.figure.layout.height = height ?? this.ownHeight)}px`;
  }

  // `extra` has values for further paths, which do not follow from the stop alone.
  show(stop, extra = {}) {
    const { figure, moves, cells } = this.chart;
    const first = !this.shown;
    const values = [...Object.entries(moves).map(([path, each]) => [path, each[stop]]), ...Object.entries(extra)];
    const shown = (this.shown ??= {});
    const changed = values.filter(([path, value]) => shown[path] !== (shown[path] = JSON.stringify(value)));
    for (const [path, value] of changed) put(figure, path, structuredClone(value));
    shown.stop = stop;
    if (first || !this.width || changed.some(([path]) => !ANIMATED.test(path) || cells)) this.draw();
    else if (changed.length)
      this.animate({ traces: this.animated, data: this.animated.map((i) => themed(figure.data[i], this.view.look)) });
  }

  // An instant animation redraws the traces alone, and leaves the axes and the legend as they are.
  animate(frames) {
    const instant = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
    // Plotly rejects the promise of an animation that the next one overtakes.
    this.view.Plotly.animate(this.element, frames, instant).then(() => this.clearNames(), () => {});
    this.moving = !Array.isArray(frames);
  }

  draw() {
    const { figure, zoom, least_pixels } = this.chart;
    const { look, data, Plotly } = this.view;
    if (!(this.width = this.holder.clientWidth)) return void (this.drawn = true);
    const width = Math.max(this.width, least_pixels);
    const layout = { ...themed(figure.layout, look), width, paper_bgcolor: `rgb(${look.paper})` };
    layout.font = { color: look.ink, family: look.font, size: 13 * data.scale };
    layout.modebar = { bgcolor: layout.paper_bgcolor, color: "#8a8f98", activecolor: look.ink };
    for (const [axis, range] of Object.entries(app.zooms.get(zoom) ?? {})) layout[axis].range = [...range];
    const whole = { name: "whole", title: "Show everything", icon: Plotly.Icons.home, click: () => this.unzoom() };
    this.buttons ??= { plain: [saveButtons(this)], zoom: [["pan2d", "zoom2d", "zoomIn2d", whole, ...saveButtons(this)]] };
    const config = { displaylogo: false, showSendToCloud: false, showTips: false, modeBarButtons: this.buttons[zoom ? "zoom" : "plain"] };
    if (zoom) {
      Object.assign(config, { doubleClick: false, displayModeBar: true });
      layout.uirevision = zoom;
      if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // A finger scrolls the page.
    }
    if (this.moving) this.animate([]); // Drops a move that is still queued.
    Plotly.react(this.element, themed(figure.data, look), layout, config).then(() => this.clearNames());
    this.drawn = true;
    if (this.listening) return;
    this.listening = true;
    this.element.on("plotly_relayout", (change) => {
      const { xaxis, yaxis } = this.element.layout;
      if (this.chart.zoom && ("xaxis.range[0]" in change || "yaxis.range[0]" in change))
        app.zooms.set(this.chart.zoom, { xaxis: [...xaxis.range], yaxis: [...yaxis.range] });
      this.clearNames();
    });
  }

  // Hides each name of an area that would cross the plot's edge or an earlier name.
  clearNames() {
    const names = [...this.element.querySelectorAll(".tracenames .textpoint")];
    if (!names.length) return;
    const plot = this.element.querySelector(".nsewdrag").getBoundingClientRect();
    const boxes = names.map((name) => name.getBoundingClientRect());
    const kept = [];
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    this.hiddenNames.clear();
    boxes.forEach((box, i) => {
      const inside = box.left >= plot.left && box.right <= plot.right && box.top >= plot.top - 2 && box.bottom <= plot.bottom + 2;
      const fits = inside && !kept.some((other) => meet(box, other));
      if (fits) kept.push(box);
      else this.hiddenNames.add(names[i].__data__.i);
      names[i].style.visibility = fits ? "" : "hidden";
    });
  }

  unzoom() {
    app.zooms.delete(this.chart.zoom);
    const { xaxis, yaxis } = this.chart.figure.layout;
    this.view.Plotly.relayout(this.element, { "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range] });
  }

  remove() {
    this.watcher.disconnect();
    this.view.Plotly?.purge(this.element);
    this.holder.remove();
  }
}
