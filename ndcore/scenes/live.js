// The live chart. Python describes what every slider stop shows; this file only looks values up and draws.

// The app has one β. `order` names the last value that Python imposed, so that a late reply never moves it back.
const app = (window.ndcore ??= { beta: "1.0", order: null, zooms: new Map() });
const INK = "#31333e";
const TICKS = { 0: "0", 1: "1", 2: "2", 3: "3", 4: "4", 4.3: "10", 4.7: "100", 5: "∞" };
const asNumber = (text) => (/^(inf|infinity|∞)$/i.test(text) ? Infinity : Number(text.replace(",", ".")));

function loadPlotly(url) {
  // Streamlit's own copy of Plotly is not reachable from a component.
  return (app.plotly ??= new Promise((resolve, reject) => {
    const onerror = () => reject(new Error("The charts could not be loaded. Reload the page."));
    document.head.append(make("script", { src: url, onload: () => resolve(window.Plotly), onerror }));
  }));
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function put(figure, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  keys.reduce((holder, key) => holder[key], figure)[last] = value;
}

// A copy in the page's text colour. Plotly keeps what it is given, and only notices a change against a copy.
function themed(value, look) {
  if (value === INK) return look.ink;
  if (value?.constructor === Object)
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, themed(item, look)]));
  return Array.isArray(value) && value[0]?.constructor === Object ? value.map((item) => themed(item, look)) : value;
}

function setsAt(cells, stop) {
  return cells.sets[0].map((line, i) =>
    line.map((_, j) => {
      let step = 0;
      while (step + 1 < cells.enters.length && cells.enters[step + 1][i][j] <= stop) step++;
      return cells.sets[step][i][j];
    }),
  );
}

class Plot {
  constructor(view) {
    this.view = view;
    this.element = make("div", { role: "figure" });
    this.watcher = new ResizeObserver(() => this.drawn && this.width !== this.element.clientWidth && this.draw());
    this.watcher.observe(this.element);
  }

  load(chart) {
    const { layout } = chart.figure;
    const scale = this.view.data.scale;
    this.chart = chart;
    this.stop = null;
    layout.height *= scale;
    layout.margin.t *= scale;
    layout.title.font.size *= scale;
    this.element.dataset.chart = chart.name;
    this.element.ariaLabel = layout.title.text.replace(/<[^>]*>/g, "");
    this.element.style.cssText = `flex: ${chart.width} 1 ${chart.width * 14}rem; height: ${layout.height}px`;
  }

  show(stop) {
    const { figure, moves, cells } = this.chart;
    const last = this.stop;
    if (stop === last) return;
    this.stop = stop;
    const differs = (values) => last === null || JSON.stringify(values[stop]) !== JSON.stringify(values[last]);
    const changes = Object.entries(moves).filter(([, values]) => differs(values));
    for (const [path, values] of changes) put(figure, path, structuredClone(values[stop]));
    if (cells) {
      const sets = setsAt(cells, stop);
      for (const [path, look] of Object.entries(cells.looks))
        put(figure, path, sets.map((line) => line.map((set) => look[set])));
    }
    if (last === null || cells || !this.width || changes.some(([path]) => path.startsWith("layout"))) this.draw();
    else if (changes.length) this.animate({ data: themed(figure.data, this.view.look) });
  }

  // An instant animation redraws the traces alone, and leaves the axes and the legend as they are.
  animate(frames) {
    const instant = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
    // Plotly rejects the promise of an animation that the next one overtakes.
    this.view.Plotly.animate(this.element, frames, instant).catch(() => {});
    this.moving = !Array.isArray(frames);
  }

  draw() {
    const { figure, zoom, clicks, name } = this.chart;
    const { look, data, Plotly } = this.view;
    if (!(this.width = this.element.clientWidth)) return void (this.drawn = true);
    const layout = { ...themed(figure.layout, look), width: this.width, paper_bgcolor: look.paper };
    layout.font = { color: look.ink, family: look.font, size: 13 * data.scale };
    layout.modebar = { bgcolor: look.paper, color: "#8a8f98", activecolor: look.ink };
    layout.clickanywhere = clicks === "anywhere";
    for (const [axis, range] of Object.entries(app.zooms.get(zoom) ?? {})) layout[axis].range = [...range];
    const config = { ...data.config, toImageButtonOptions: { filename: `ndcore-${name}`, scale: 2 } };
    if (zoom) {
      const whole = { name: "whole", title: "Show everything", icon: Plotly.Icons.home };
      this.buttons ??= [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", { ...whole, click: () => this.unzoom() }, "toImage"]];
      Object.assign(config, { modeBarButtons: this.buttons, doubleClick: false, displayModeBar: true });
      layout.uirevision = zoom;
      if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // A finger scrolls the page.
    }
    if (this.moving) this.animate([]); // Drops a move that is still queued.
    Plotly.react(this.element, themed(figure.data, look), layout, config);
    this.drawn = true;
    if (!this.listening) this.listen();
  }

  unzoom() {
    app.zooms.delete(this.chart.zoom);
    const { xaxis, yaxis } = this.chart.figure.layout;
    this.view.Plotly.relayout(this.element, { "xaxis.range": [...xaxis.range], "yaxis.range": [...yaxis.range] });
  }

  listen() {
    this.listening = true;
    this.element.on("plotly_relayout", (change) => {
      const { xaxis, yaxis } = this.element.layout;
      if (this.chart.zoom && ("xaxis.range[0]" in change || "yaxis.range[0]" in change))
        app.zooms.set(this.chart.zoom, { xaxis: [...xaxis.range], yaxis: [...yaxis.range] });
    });
    this.element.on("plotly_click", ({ points, event }) => {
      if (this.chart.clicks === "points" && points.length) this.view.click({ x: points[0].x, y: points[0].y });
      if (this.chart.clicks !== "anywhere") return;
      const box = this.element.querySelector(".nsewdrag").getBoundingClientRect();
      const [[left, right], [bottom, top]] = ["xaxis", "yaxis"].map((axis) => this.element.layout[axis].range);
      const [dx, dy] = [(right - left) / box.width, (top - bottom) / box.height];
      this.view.click({ x: left + (event.clientX - box.left) * dx, y: top - (event.clientY - box.top) * dy, dx, dy });
    });
  }

  remove() {
    this.watcher.disconnect();
    this.view.Plotly?.purge(this.element);
    this.element.remove();
  }
}

class View {
  constructor(parent) {
    this.plots = [];
    this.clicks = [];
    this.slider = make("input", { type: "range", min: 0, max: 5, step: 0.05, ariaLabel: "β" });
    this.typed = make("input", { type: "text", inputMode: "decimal", ariaLabel: "Type a value for beta" });
    const ticks = Object.entries(TICKS).map(([at, name]) =>
      make("span", { style: `left:${at * 20}%`, className: at % 1 ? "nd-tail" : "", ariaHidden: true }, name),
    );
    const track = make("div", { className: "nd-track" }, this.slider, make("div", { className: "nd-ticks" }, ...ticks));
    const title = "Small β: short answers, more misses. Large β: longer answers, fewer misses.";
    this.control = make("div", { className: "nd-beta", title }, make("label", {}, "β = ", this.typed), track);
    this.readouts = make("dl", { className: "nd-readouts" });
    this.controls = make("div", { className: "nd-controls" }, this.readouts);
    this.words = make("span");
    this.longest = make("span", { className: "nd-longest" });
    this.sentence = make("p", { className: "nd-sentence" }, this.words, this.longest);
    this.note = make("p", { className: "nd-note" });
    this.row = make("div", { className: "nd-charts" });
    this.root = make("div", { className: "nd-live" }, this.sentence, this.controls, this.note, this.row);
    parent.append(this.root);

    // A finger that lands on the slider and then scrolls the page has not moved β.
    this.slider.onpointerdown = () => ((this.scrolling = false), (this.before = app.beta));
    this.slider.onpointercancel = () => ((this.scrolling = true), (app.beta = this.before), this.show());
    this.slider.oninput = () => {
      if (this.scrolling) return this.show();
      app.beta = this.scene.slider.betas[this.scene.slider.notches[Math.round(this.slider.value * 20)]];
      // The first move of a frame is drawn at once, and any more of them together in the next.
      if (this.frame) return void (this.late = true);
      this.frame = requestAnimationFrame(() => {
        this.frame = null;
        if (this.late) this.show();
      });
      this.show();
    };
    // A held key reports once, when it comes up.
    this.slider.onkeydown = () => ((this.scrolling = false), (this.keying = true));
    this.slider.onchange = () => this.keying || this.report();
    this.slider.onkeyup = this.slider.onblur = () => ((this.keying = false), this.report());
    this.typed.oninput = () => this.typed.setCustomValidity("");
    this.typed.onchange = () => {
      const beta = this.typed.value.trim() ? asNumber(this.typed.value.trim()) : NaN;
      this.typed.setCustomValidity(beta >= 0 ? "" : "Type a number from 0 up, or inf.");
      if (!this.typed.reportValidity()) return;
      app.beta = String(beta);
      this.show();
      this.report();
    };
    // Nothing tells a component that the theme has changed.
    this.themeTimer = setInterval(() => this.restyle() && this.plots.forEach((plot) => plot.drawn && plot.draw()), 500);
  }

  restyle() {
    const style = getComputedStyle(this.root);
    const look = { ink: style.color, font: style.fontFamily, paper: style.getPropertyValue("--st-background-color") };
    return look.ink !== this.look?.ink && (this.look = look);
  }

  report() {
    if (asNumber(app.beta) === asNumber(app.reported)) return;
    app.reported = app.beta;
    this.tell("beta", { value: app.beta, at: Date.now() });
  }

  click(point) {
    // Python may be busy, so recent clicks travel together and it picks out those that it has not seen.
    app.lastClick = Math.max(Date.now(), (app.lastClick ?? 0) + 1);
    this.clicks = [...this.clicks.slice(-20), { ...point, at: app.lastClick }];
    this.tell("clicks", this.clicks);
  }

  async update(data, tell) {
    const changed = data.scene !== this.data?.scene || data.scale !== this.data.scale;
    Object.assign(this, { data, tell });
    if (data.order && data.order !== app.order) Object.assign(app, { order: data.order, beta: data.beta, reported: data.beta });
    this.note.textContent = data.note;
    this.note.hidden = !data.note;
    if (changed) this.load(JSON.parse(data.scene));
    this.show();
    if (this.Plotly) return;
    this.Plotly = await loadPlotly(data.plotly);
    if (this.root.isConnected) this.show();
  }

  load(scene) {
    this.scene = scene;
    this.restyle();
    if (!scene.slider) this.control.remove();
    else if (!this.control.parentNode) this.controls.prepend(this.control);
    this.controls.hidden = !scene.slider && !scene.readouts.length;
    this.words.dataset.testid = scene.slider && scene.sentences.length ? "sentence" : "caption";
    this.sentence.hidden = !scene.sentences.length;
    this.longest.dataset.text = scene.sentences.reduce((a, b) => (b.length > a.length ? b : a), "");
    this.values = scene.readouts.map(({ name }) => {
      const value = make("dd");
      value.dataset.testid = name;
      return value;
    });
    this.readouts.replaceChildren(
      ...scene.readouts.map(({ label, meaning }, i) =>
        make("div", { title: meaning, tabIndex: 0 }, make("dt", {}, label), this.values[i]),
      ),
    );
    this.plots.splice(scene.charts.length).forEach((plot) => plot.remove());
    scene.charts.forEach((chart, i) => {
      if (!this.plots[i]) this.row.append((this.plots[i] = new Plot(this)).element);
      this.plots[i].load(chart);
    });
  }

  show() {
    const { slider, sentences, readouts } = this.scene;
    let stop = 0;
    this.late = false;
    if (slider) {
      stop = slider.betas.findIndex((beta) => asNumber(beta) === asNumber(app.beta));
      // A typed β between two stops waits for the scene that Python sends for it. Alone, it takes the next stop.
      if (stop < 0 && this.stop !== undefined && !this.data.alone) return;
      if (stop < 0) stop = slider.betas.findIndex((beta) => asNumber(beta) > asNumber(app.beta));
      this.slider.value = slider.places[stop];
      this.slider.ariaValueText = slider.names[stop];
      if (stop !== this.stop || this.data.alone || document.activeElement !== this.typed) this.typed.value = slider.names[stop];
      this.typed.setCustomValidity("");
    }
    this.stop = stop;
    this.words.textContent = sentences[stop] ?? "";
    readouts.forEach(({ values }, i) => (this.values[i].textContent = values[stop]));
    if (this.Plotly) this.plots.forEach((plot) => plot.show(stop));
  }

  remove() {
    clearInterval(this.themeTimer);
    this.plots.forEach((plot) => plot.remove());
  }
}

export default function draw({ data, parentElement, setStateValue }) {
  const view = (parentElement.ndView ??= new View(parentElement));
  view.update(data, setStateValue).catch((error) => view.row.replaceChildren(error.message));
  return () => setTimeout(() => view.root.isConnected || view.remove());
}
