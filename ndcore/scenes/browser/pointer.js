// Taps and drags on a plot. Plotly's own click fires twice for a tap, and also for a swipe or the right button.

const TAP_PIXELS = 6;
const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

// The plot's area on the screen, and the way between a pointer and the axes.
function frameOf(element) {
  const box = element.querySelector(".nsewdrag").getBoundingClientRect();
  const [[left, right], [bottom, top]] = ["xaxis", "yaxis"].map((axis) => element.layout[axis].range);
  const [dx, dy] = [(right - left) / box.width, (top - bottom) / box.height];
  const placeOf = ({ clientX, clientY }) => [left + (clientX - box.left) * dx, top - (clientY - box.top) * dy];
  // The index of the nearest of some points, with its distance in pixels. The last, which lies on top, wins a tie.
  const nearest = (xs, ys, [x, y]) =>
    xs.reduce((best, _, index) => {
      const pixels = Math.hypot((xs[index] - x) / dx, (ys[index] - y) / dy);
      return pixels <= best.pixels ? { index, pixels } : best;
    }, { pixels: Infinity });
  return { box, placeOf, nearest };
}

// `handler()` gives the object in charge, if any. Its `grab` says whether a press begins a drag. It is then told of
// `drag`, and of `drop` or `cancel`. A press that hardly moves is a `tap`.
function followPointer(element, handler) {
  let press = null;
  let lastTap = null;
  const onPlot = (event) => element.data && event.target.closest(".draglayer");
  const finish = () => (press?.listening.abort(), (press = null));
  element.addEventListener("pointerdown", (down) => {
    const owner = handler();
    if (press?.held) owner?.cancel?.();
    finish();
    if (!owner || !down.isPrimary || down.button !== 0 || down.ctrlKey || !down.target.matches(".nsewdrag")) return;
    const frame = frameOf(element);
    press = { held: owner.grab?.(frame, down), listening: new AbortController() };
    // Plotly covers the page while a button is down, so the rest is heard on the window.
    const on = (type, listener) =>
      addEventListener(type, (event) => event.pointerId === down.pointerId && listener(event), { signal: press.listening.signal });
    on("pointermove", (event) => {
      press.moved ||= apart(event, down) > TAP_PIXELS;
      if (press.held && press.moved) owner.drag(frame, event);
    });
    on("pointerup", (event) => {
      // The second half of a double click is no tap of its own.
      const again = lastTap && down.timeStamp - lastTap.timeStamp < 350 && apart(down, lastTap) <= TAP_PIXELS;
      if (!press.moved) again || owner.tap(frame, (lastTap = down));
      else if (press.held) owner.drop?.(frame, event, press.held);
      finish();
    });
    on("pointercancel", () => (owner.cancel?.(), finish()));
  });
  // A press that holds a point neither zooms the plot nor scrolls the page.
  const keep = (event) => press?.held && (event.stopPropagation(), event.preventDefault());
  for (const type of ["mousedown", "touchstart"]) element.addEventListener(type, keep, { capture: true, passive: false });
  element.addEventListener("pointermove", (event) => {
    const held = event.pointerType === "mouse" && !press && onPlot(event) && handler()?.grab?.(frameOf(element), event);
    element.classList.toggle("nd-grabs", Boolean(held || press?.held));
  });
}
