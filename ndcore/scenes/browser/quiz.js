// A round of cases for which the student picks a set. The case is the chart's last trace.

class Quiz {
  constructor(view) {
    this.view = view;
    this.table = view.scene.quiz;
    this.boxes = this.table.names.map(() => make("input", { type: "checkbox", onchange: () => view.show() }));
    const labels = this.boxes.map((box, column) => make("label", {}, box, this.table.names[column]));
    this.button = make("button", { className: "nd-button", onclick: () => this.proceed() });
    this.result = make("p", { className: "nd-result", role: "status" });
    this.totals = [make("dd"), make("dd")];
    this.totals.forEach((total, i) => (total.dataset.testid = ["you", "model"][i]));
    const totals = ["Your score", "The model's"].map((label, i) => make("div", {}, make("dt", {}, label), this.totals[i]));
    const choices = make("div", { className: "nd-choices", role: "group", ariaLabel: "Your answer" }, ...labels);
    this.element = make("div", { className: "nd-quiz" }, choices, this.button, make("dl", { className: "nd-readouts" }, ...totals), this.result);
    // `picks` has the answers of the round that begins with the case `first`. `at` counts within it.
    this.state = app.quiz ??= this.remembered() ?? { first: 0, at: 0, picks: [] };
  }

  remembered() {
    try {
      return JSON.parse(sessionStorage.ndcoreQuiz);
    } catch {
      return null; // There is none, or the browser keeps nothing.
    }
  }

  proceed() {
    const { state, table } = this;
    if (state.picks.length === state.at) state.picks.push(this.boxes.reduce((number, box) => 2 * number + box.checked, 0));
    else {
      if (++state.at === table.size) Object.assign(state, { first: (state.first + table.size) % table.cases.length, at: 0, picks: [] });
      this.boxes.forEach((box) => (box.checked = false));
    }
    try {
      sessionStorage.ndcoreQuiz = JSON.stringify(state);
    } catch {}
    this.view.show();
    if (state.picks.length === state.at) this.boxes[0].focus({ preventScroll: true });
  }

  at() {
    const { cases, size, names, words, scores } = this.table;
    const { first, at, picks } = this.state;
    const { x, y, asked, truth, model, belief } = cases[first + at];
    const answered = picks.length > at;
    const over = picks.length === size;
    const total = (answer) => picks.reduce((sum, _, i) => sum + scores[answer(i)][cases[first + i].truth], 0).toFixed(2);
    const [yours, models] = [total((i) => picks[i]), total((i) => cases[first + i].model)];
    [yours, models].forEach((text, i) => (this.totals[i].textContent = text));
    this.boxes.forEach((box, column) => {
      box.disabled = answered;
      if (answered) box.checked = (picks[at] >> (names.length - 1 - column)) & 1;
    });
    this.button.textContent = over ? "Play ten more" : answered ? "Next flower" : "Answer";
    this.button.disabled = !this.boxes.some((box) => box.checked);
    const scored = (answer) => `“${words[answer]}” scores ${scores[answer][truth].toFixed(2)}`;
    this.result.textContent = answered ? `It is ${names[truth]}. Your ${scored(picks[at])}. The model saw ${belief}, and its ${scored(model)}.` : "";
    const outcome = yours === models ? "A draw" : +yours > +models ? "You win" : "The model wins";
    const star = `data.${this.view.scene.charts[0].figure.data.length - 1}`;
    return {
      sentence: over
        ? `${outcome}, ${yours} to ${models}. In ten cases, luck counts too.`
        : `Flower ${at + 1} of ${size} is the star. ${asked} Pick every species that you would name.`,
      extras: [{ [`${star}.x`]: [x], [`${star}.y`]: [y] }],
    };
  }
}
