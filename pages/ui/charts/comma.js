// A number field drops a typed comma, so that 0,5 would become 5. In a typed case it is a decimal point.
export default function () {
  const asPoint = (event) => {
    if (!event.data?.includes(",") || !event.target.matches("[class*=st-key-widget-field-] input[type=number]")) return;
    event.preventDefault();
    document.execCommand("insertText", false, event.data.replace(",", "."));
  };
  document.addEventListener("beforeinput", asPoint);
  return () => document.removeEventListener("beforeinput", asPoint);
}
