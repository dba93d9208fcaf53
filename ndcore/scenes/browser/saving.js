// A chart as a picture, which says what data and which β it shows.

function saveButtons(plot) {
  const { camera, disk } = plot.view.Plotly.Icons;
  return [["png", camera], ["svg", disk]].map(([format, icon]) => ({
    name: format,
    title: `Save as ${format.toUpperCase()}`,
    icon,
    click: () => save(plot, format),
  }));
}

function save({ element, view, chart, hiddenNames }, format) {
  const caption = view.caption();
  const { data, layout } = structuredClone({ data: element.data, layout: element.layout });
  const names = data.find((trace) => trace.uid === "names");
  if (names) names.text = names.text.map((text, index) => (hiddenNames.has(index) ? "" : text));
  const room = caption ? 1.7 * layout.font.size : 0;
  layout.title.subtitle = { text: make("p", {}, caption).innerHTML };
  layout.title.pad.t += room / 2;
  layout.margin.t += 1.5 * room;
  const filename = ["ndcore", chart.name, caption.replace("β", "beta").replace("∞", "inf")].join(" ").match(/[\p{L}\p{N}]+/gu).join("-");
  const size = { width: Math.max(layout.width, 8 * caption.length), height: layout.height + 1.5 * room };
  view.Plotly.downloadImage({ data, layout }, { format, filename: filename.slice(0, 120), ...size, scale: format === "png" ? 2 : 1 });
}
