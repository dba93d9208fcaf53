// The case in the triangle, which is the first chart's last trace. The second chart has its probabilities.

class DraggedCase {
  constructor(view) {
    this.view = view;
    this.table = view.scene.case;
    if (app.caseStart !== this.table.start) app.case = app.caseStart = this.table.start;
    const { element } = view.plots[0];
    element.tabIndex = 0;
    element.ariaDescription = "The arrow keys move the case.";
    element.onkeydown = (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (!step) return;
      event.preventDefault();
      const { x, y } = this.table;
      this.moveTo(frameOf(element), [x[app.case] + 0.02 * step[0], y[app.case] + 0.0173 * step[1]]);
    };
  }

  // The sentence, and what changes in each chart.
  at(stop) {
    const { x, y, shares, enters, answers, held, words, fills, sentence } = this.table;
    const i = app.case;
    const step = stepAt((size) => enters[size]?.[i], stop);
    const values = { ...shares[i], beta: this.view.slider.name, answer: words[answers[step][i]], held: held[step][i] };
    const star = `data.${this.view.scene.charts[0].figure.data.length - 1}`;
    return {
      sentence: sentence.replace(/{(\w+)}/g, (_, name) => values[name]),
      extras: [
        { [`${star}.x`]: [x[i]], [`${star}.y`]: [y[i]] },
        { "data.0.y": shares[i], "data.0.marker.color": fills[answers[step][i]] },
      ],
    };
  }

  moveTo(frame, place) {
    app.case = frame.nearest(this.table.x, this.table.y, place).index;
    this.view.showSoon();
  }

  // A mouse may start anywhere. A finger must start on the star, or else it scrolls the page.
  grab(frame, event) {
    const { x, y } = this.table;
    return event.pointerType === "mouse" || frame.nearest([x[app.case]], [y[app.case]], frame.placeOf(event)).pixels < 30;
  }

  drag(frame, event) {
    this.moveTo(frame, frame.placeOf(event));
  }

  tap(frame, event) {
    this.drag(frame, event);
  }
}
