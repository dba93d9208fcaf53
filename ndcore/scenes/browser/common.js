// The live chart. Python describes what every slider stop shows; these files only look values up and draw.

// What outlives a redraw and a change of page: each slider's value, the zooms and the dragged case.
const app = (window.ndcore ??= { sliders: {}, zooms: new Map(), views: new Set() });

function loadPlotly(url) {
  // Streamlit's own copy of Plotly is not reachable from a component.
  return (app.plotly ??= window.Plotly && !url ? Promise.resolve(window.Plotly) : new Promise((resolve, reject) => {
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

// The last step that has been entered at this stop. `enters(step)` is undefined past the last one.
function stepAt(enters, stop) {
  let step = 0;
  while (enters(step + 1) <= stop) step++;
  return step;
}

// A time that never repeats, by which Python tells a new message from one that the browser sends again.
function now() {
  return (app.time = Math.max(Date.now(), (app.time ?? 0) + 1));
}

// A copy in the page's own colours. Plotly keeps what it is given, and only notices a change against a copy.
function themed(value, look) {
  if (value === "#31333e") return look.ink;
  if (value === "#fffffe") return `rgb(${look.paper})`;
  if (typeof value === "string") return value.replaceAll("rgba(255,255,254,", `rgba(${look.paper},`);
  if (value?.constructor === Object)
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, LARGE.includes(key) ? item : themed(item, look)]),
    );
  return Array.isArray(value) && typeof value.at(-1) !== "number" ? value.map((item) => themed(item, look)) : value;
}
const LARGE = ["z", "text", "customdata"];
