// Runs before Streamlit's own script, on every page.

// Without this, a deep link makes the browser look for Streamlit under the page's own path first, and log errors.
window.__streamlit = { BACKEND_BASE_URL: new URL(".", location).href };

// Streamlit adds a step to the history for each value that it writes into the address. Back should leave the page.
const addStep = history.pushState.bind(history);
history.pushState = (state, title, address) => {
  const samePage = new URL(address, location).pathname === location.pathname;
  return samePage ? history.replaceState(state, title, address) : addStep(state, title, address);
};
