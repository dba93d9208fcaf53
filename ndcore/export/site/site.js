// A static page: shows the view that its switches pick, and for a lesson only the early picture until it is answered.
{
  const byId = (id) => document.getElementById(id);
  const views = JSON.parse(byId("views").textContent);
  const { caption, beta } = document.querySelector("main").dataset;
  const query = new URLSearchParams(location.search);
  const present = query.get("present") === "1";
  const opening = { beta: readTyped(query.get("beta") ?? "").value ?? beta, error: 5 };
  document.documentElement.classList.toggle("present", present);
  if (present) document.querySelectorAll("#question a").forEach((link) => (link.search = "?present=1"));

  // A β that was moved goes into the address, so that a link or a reload shows it again.
  const remember = (_, { value }) => {
    if (byId("scene").ndView.slider.setting !== "beta") return;
    query.set("beta", value.replace("Infinity", "inf"));
    history.replaceState(null, "", `?${query}`);
  };

  const show = () => {
    const guess = document.querySelector("[name=guess]:checked");
    const early = !guess && byId("early")?.textContent;
    const choices = [...document.querySelectorAll("#switches :checked")].map((input) => input.value);
    const view = views.find((each) => String(each.choices) === String(choices));
    if (guess) Object.assign(byId("answer"), { hidden: false }).firstChild.textContent = guess.dataset.verdict;
    byId("switches").hidden = Boolean(early);
    for (const place of ["above", "below"]) byId(place).textContent = early ? "" : view[place];
    const data = {
      scene: early || JSON.stringify(view.scene),
      value: String(opening[view.scene.slider?.setting]),
      ...{ caption, order: "opened", alone: true, plotly: "plotly.min.js", fills: present, scale: present ? 1.15 : 1 },
    };
    draw({ data, parentElement: byId("scene"), setStateValue: remember });
  };
  document.querySelectorAll("#question input, #switches input").forEach((input) => (input.onchange = show));
  show();
}
