// A slider, for β or another setting. Its value is the app's, so every chart and page shows the same one.

const asNumber = (text) => (/^(inf|infinity|∞)$/i.test(text) ? Infinity : Number(text));

// A typed number, or what is wrong with it. A comma is a decimal point, unless it could group thousands.
function readTyped(text) {
  if (/^[1-9]\d{0,2}(,000|(,\d{3}){2,}|(,\d{3})+\.\d*)$/.test(text)) text = text.replaceAll(",", "");
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) return { fault: `Type ${text.replace(",", "")} or ${text.replace(",", ".")}.` };
  const value = text ? asNumber(text.replace(",", ".")) : NaN;
  return value >= 0 ? { value } : { fault: "Type a number from 0 up, or inf." };
}

class Slider {
  constructor(view, { setting, label, meaning, places, notches, ticks, typed }) {
    const [min, max] = [places[0], places.at(-1)];
    const step = +((max - min) / (notches.length - 1)).toFixed(6);
    this.view = view;
    this.setting = setting;
    this.range = make("input", { type: "range", min, max, step, ariaLabel: label });
    this.typed = typed ? make("input", { type: "text", inputMode: "decimal", ariaLabel: `Type a value for ${setting}` }) : make("span");
    const marks = ticks.map(([at, name]) =>
      make("span", { style: `left:${(100 * (at - min)) / (max - min)}%`, className: at % 1 ? "nd-tail" : "", ariaHidden: true }, name),
    );
    const track = make("div", { className: "nd-track" }, this.range, make("div", { className: "nd-ticks" }, ...marks));
    this.element = make("div", { className: "nd-slider", title: meaning }, make("label", {}, label, typed ? " = " : ": ", this.typed), track);

    // A finger that lands on the slider and then scrolls the page has not moved it.
    this.range.onpointerdown = () => ((this.scrolling = false), (this.before = this.state.value));
    this.range.onpointercancel = () => ((this.scrolling = true), (this.state.value = this.before), this.showAll());
    this.range.oninput = () => {
      if (this.scrolling) return view.show();
      const { values, notches } = view.scene.slider;
      this.state.value = values[notches[Math.round((this.range.value - min) / step)]];
      this.showAll();
    };
    // A held key reports once, when it comes up.
    this.range.onkeydown = () => ((this.scrolling = false), (this.keying = true));
    this.range.onchange = () => this.keying || this.report();
    this.range.onkeyup = this.range.onblur = () => ((this.keying = false), this.report());
    this.typed.oninput = () => this.typed.setCustomValidity("");
    this.typed.onchange = () => {
      const { value, fault } = readTyped(this.typed.value.trim());
      this.typed.setCustomValidity(fault ?? "");
      if (!this.typed.reportValidity()) return;
      this.state.value = String(value);
      this.stop = null;
      this.showAll();
      this.report();
    };
  }

  get state() {
    return (app.sliders[this.setting] ??= { value: "1" });
  }

  // `order` names the last value that Python imposed, so that a late reply never moves the slider back.
  impose({ value, order }) {
    if (order && order !== this.state.order) Object.assign(this.state, { order, value, reported: value });
  }

  showAll() {
    app.views.forEach((view) => view.slider?.setting === this.setting && view.root.isConnected && view.showSoon());
  }

  report() {
    const { value, reported } = this.state;
    if (asNumber(value) === asNumber(reported)) return;
    this.state.reported = value;
    this.view.send("move", { value });
  }

  // The stop to show. A typed value between two stops has none until Python sends it; alone, it takes the next.
  show(waits) {
    const { values, places, names } = this.view.scene.slider;
    const value = asNumber(this.state.value);
    let stop = values.findIndex((each) => asNumber(each) === value);
    if (stop < 0 && waits) return null;
    if (stop < 0) stop = values.findIndex((each) => asNumber(each) > value);
    this.state.value = values[stop];
    this.range.value = places[stop];
    this.range.ariaValueText = this.name = names[stop];
    if (!this.typed.type) this.typed.textContent = this.name;
    else if (stop !== this.stop || document.activeElement !== this.typed) {
      this.typed.value = this.name;
      this.typed.setCustomValidity("");
    }
    return (this.stop = stop);
  }
}
