// Holds the token of this tab's work in sessionStorage, which outlives a reload and is this tab's alone.
const tab = (window.ndcoreTab ??= { loaded: true, kept: remembered() });

function remembered() {
  try {
    return JSON.parse(sessionStorage.ndcore ?? "null");
  } catch {
    return null; // The browser keeps nothing. The token then lasts until a reload.
  }
}

function keep(kept) {
  tab.kept = kept;
  try {
    sessionStorage.ndcore = JSON.stringify(kept);
    document.cookie = "ndcore=1; path=/; SameSite=Strict";
  } catch {}
}

function greet() {
  tab.asked = crypto.getRandomValues(new Uint32Array(1))[0];
  tab.tell("hello", { id: tab.asked, ...tab.kept, search: location.search, loaded: tab.loaded });
}

// Streamlit reconnects in silence, perhaps to a new session in which no button or download would work.
function watchConnection() {
  const root = document.querySelector("[data-test-connection-state]");
  tab.watcher = new MutationObserver(() => root.dataset.testConnectionState === "CONNECTED" && greet());
  tab.watcher.observe(root, { attributeFilter: ["data-test-connection-state"] });
}

// It is mounted twice: first with the session, to greet from, and then with the token.
export default function ({ data, setTriggerValue }) {
  if (!data.token) {
    tab.tell = setTriggerValue;
    if (!tab.watcher) watchConnection();
    if (tab.session !== data.session && (tab.kept || !data.known)) greet();
    tab.session = data.session;
  } else if (!tab.kept || data.token === tab.kept.token || data.answered === tab.asked) {
    keep({ token: data.token, work: data.work });
    tab.loaded = false;
  }
}
