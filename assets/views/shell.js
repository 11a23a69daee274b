// Runs before Streamlit's own script, on every page.

// Without this, a deep link makes the browser look for Streamlit under the page's own path first, and log errors.
window.__streamlit = { BACKEND_BASE_URL: new URL(".", location).href };

// Streamlit adds a step to the history for each value that it writes into the address. Back should leave the page.
const addStep = history.pushState.bind(history);
history.pushState = (state, title, address) => {
  const samePage = new URL(address, location).pathname === location.pathname;
  return samePage ? history.replaceState(state, title, address) : addStep(state, title, address);
};

// Streamlit reports a refused upload by its status alone, but a failed one by its message: so give it the server's.
window.XMLHttpRequest = class extends XMLHttpRequest {
  constructor() {
    super();
    this.addEventListener("load", () => {
      if (![403, 413].includes(this.status) || !this.responseURL.includes("/upload_file/")) return;
      const fromUs = this.getResponseHeader("Content-Type")?.startsWith("text/plain");
      const message = fromUs ? this.responseText : "The server refused this file, which may be too large for it.";
      this.dispatchEvent(new ErrorEvent("error", { message }));
    });
  }
};
