// Keeps the settings in the address bar. Streamlit's own way adds a history entry for every change.
export default function ({ data }) {
  history.replaceState(history.state, "", location.pathname + (data.query ? `?${data.query}` : ""));
}
