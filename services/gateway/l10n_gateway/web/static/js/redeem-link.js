import { get, post } from "./core/api.js";

const NO_COOKIE = "This browser did not keep the session's cookie. Allow cookies or, as Safari keeps it only over https, open a new link in another browser.";

// It waits for a click, as some mail scanners run a page's scripts.
const button = document.querySelector("button");
button.addEventListener("click", async () => {
  button.disabled = true;
  try {
    await post("/auth/link", { token: location.hash.slice(1) });
    await get("/v1/me").catch((problem) => Promise.reject(problem.status === 401 ? { ...problem, message: NO_COOKIE } : problem));
    location.replace("/");
  } catch (problem) {
    const advice = problem.status === 401 ? " The operator prints one with “l10n-admin sign-in-link”." : "";
    document.querySelector("[role=alert]").textContent = problem.message + advice;
    button.disabled = false;
  }
});
