// A whole scene: its sentences, slider and figures, and its plots.

class View {
  constructor(parent) {
    this.plots = [];
    this.clicks = [];
    this.lead = this.paragraph("nd-intro");
    this.sentence = this.paragraph("nd-sentence");
    this.readouts = make("dl", { className: "nd-readouts" });
    this.controls = make("div", { className: "nd-controls" }, this.readouts);
    this.note = make("p", { className: "nd-note" });
    this.side = make("div", { className: "nd-side" }, this.lead.element, this.sentence.element, this.controls, this.note);
    this.row = make("div", { className: "nd-charts" });
    this.root = make("div", { className: "nd-live" }, this.side, this.row);
    parent.append(this.root);
    app.views.add(this);
    // Nothing tells a component that the theme has changed, or that it has moved on the page.
    this.timer = setInterval(() => (this.restyle() | this.fit()) && this.plots.forEach((plot) => plot.drawn && plot.draw()), 250);
  }

  // Text that changes with the stop. The longest lies hidden under it, so that the slider never moves under the hand.
  paragraph(className) {
    const [words, longest] = [make("span"), make("span", { className: "nd-longest" })];
    const element = make("p", { className }, words, longest);
    const load = (texts) => {
      element.hidden = !texts.length;
      longest.dataset.text = texts.reduce((a, b) => (b.length > a.length ? b : a), "");
    };
    return { element, words, load };
  }

  restyle() {
    const style = getComputedStyle(this.root);
    // The style sheet gives this property the page's background, and so the browser spells it as rgb().
    const paper = style.outlineColor.match(/[\d.]+/g)?.slice(0, 3).join(",") ?? "255,255,255";
    const changed = style.color !== this.look?.ink || paper !== this.look.paper;
    return changed && Boolean((this.look = { ink: style.color, font: style.fontFamily, paper }));
  }

  // For a projector, the charts take the height that is left on the screen. Says whether that has changed.
  fit() {
    let top = this.row.getBoundingClientRect().top;
    for (let holder = this.row; holder; holder = holder.parentElement) top += holder.scrollTop;
    const left = Math.min(Math.floor(innerHeight - top - 12), 900);
    const height = this.data?.fills && innerWidth > 900 && left > 220 ? left : undefined;
    if (height === this.height) return false;
    this.height = height;
    this.plots.forEach((plot) => plot.setHeight(height));
    return true;
  }

  // `visit` tells Python whose message it is, so that one sent again after a restart is not acted on.
  send(name, message) {
    this.tell(name, { ...message, at: now(), visit: this.data.visit });
  }

  click(click) {
    // Python may be busy, so recent clicks travel together and it picks out those that it has not seen.
    this.clicks = [...this.clicks.slice(-20), { ...click, on: this.plots[0].chart.zoom, at: now(), visit: this.data.visit }];
    this.tell("clicks", this.clicks);
  }

  pointerHandler(plot) {
    if (plot.chart.clicks) return { tap: (frame, event) => this.click({ end: frame.placeOf(event) }) };
    return plot === this.plots[0] && (this.tools ?? (this.scene.case && this.play));
  }

  caption() {
    const { slider } = this.scene;
    return [this.data.caption, slider && `${slider.label} = ${this.slider.name}`].filter(Boolean).join(", ");
  }

  async update(data, tell) {
    const changed = data.scene !== this.data?.scene || data.scale !== this.data.scale;
    Object.assign(this, { data, tell });
    this.note.textContent = data.note ?? "";
    this.note.hidden = !data.note;
    this.root.classList.toggle("nd-fills", Boolean(data.fills));
    this.root.inert = Boolean(data.outdated);
    if (changed) this.load(JSON.parse(data.scene));
    this.slider?.impose(data);
    this.show();
    if (this.Plotly) return;
    this.Plotly = await loadPlotly(data.plotly);
    this.fit();
    if (this.root.isConnected) this.show();
  }

  load(scene) {
    const { slider, adds, readouts, charts } = scene;
    const before = this.scene;
    this.scene = scene;
    this.restyle();
    this.root.classList.toggle("nd-beside", scene.beside);
    if (slider?.setting !== this.slider?.setting) {
      this.slider?.element.remove();
      this.slider = slider && new Slider(this, slider);
      if (slider) this.controls.prepend(this.slider.element);
      this.stop = undefined;
    }
    if (JSON.stringify(adds) !== JSON.stringify(before?.adds)) {
      this.tools?.element.remove();
      this.tools = adds && new Tools(this, adds);
      if (adds) this.note.before(this.tools.element);
    }
    this.controls.hidden = !slider && !readouts.length;
    this.sentence.words.dataset.testid = slider && (scene.sentences.length || scene.case) ? "sentence" : "caption";
    this.lead.load(this.data.fills ? [] : scene.leads);
    this.sentence.load(scene.case ? [scene.case.sentence] : scene.quiz ? [""] : scene.sentences);
    this.figures = readouts.map(({ name }) => {
      const value = make("dd");
      value.dataset.testid = name;
      return [value, make("dd", { className: "nd-range" })];
    });
    this.readouts.replaceChildren(
      ...readouts.map(({ label, meaning }, i) => make("div", { title: meaning, tabIndex: 0 }, make("dt", {}, label), ...this.figures[i])),
    );
    this.plots.splice(charts.length).forEach((plot) => plot.remove());
    charts.forEach((chart, i) => {
      if (!this.plots[i]) this.row.append((this.plots[i] = new Plot(this)).holder);
      this.plots[i].load(chart);
    });
    this.play?.element?.remove();
    this.play = scene.case ? new DraggedCase(this) : scene.quiz && new Quiz(this);
    if (this.play?.element) this.note.before(this.play.element);
  }

  // The first move of a frame is drawn at once, and any more of them together in the next.
  showSoon() {
    if (this.frame) return void (this.late = true);
    this.frame = requestAnimationFrame(() => {
      this.frame = null;
      if (this.late) this.show();
    });
    this.show();
  }

  show() {
    const { leads, sentences, readouts } = this.scene;
    const stop = this.slider ? this.slider.show(this.stop !== undefined && !this.data.alone) : 0;
    this.late = false;
    this.root.classList.toggle("nd-waiting", stop === null);
    if (stop === null) return;
    this.stop = stop;
    const played = this.play?.at(stop);
    this.lead.words.textContent = leads[stop] ?? "";
    this.sentence.words.textContent = played?.sentence ?? sentences[stop] ?? "";
    readouts.forEach(({ values, ranges }, i) => [values, ranges].forEach((texts, j) => (this.figures[i][j].textContent = texts[stop] ?? "")));
    if (this.Plotly) this.plots.forEach((plot, i) => plot.show(stop, played?.extras[i]));
  }

  remove() {
    clearInterval(this.timer);
    app.views.delete(this);
    this.plots.forEach((plot) => plot.remove());
  }
}

function draw({ data, parentElement, setStateValue = () => {} }) {
  const view = (parentElement.ndView ??= new View(parentElement));
  view.update(data, setStateValue).catch((error) => view.row.replaceChildren(error.message));
  return () => setTimeout(() => view.root.isConnected || view.remove());
}
