// Loads the library's live chart once, and hands it each scene, which travels compressed.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

export default function (component) {
  const { data, parentElement } = component;
  const own = (parentElement.ndLive ??= {});
  if (data.packed !== own.packed) Object.assign(own, { packed: data.packed, scene: unpack(data.packed) });
  own.latest = component;
  Promise.all([import(new URL(data.script, document.baseURI).href), own.scene]).then(
    ([{ draw }, scene]) => own.latest === component && (own.leave = draw({ ...component, data: { ...data, scene } })),
    () => (parentElement.textContent = "The charts could not be loaded. Reload the page."),
  );
  return () => ((own.latest = null), own.leave?.());
}
