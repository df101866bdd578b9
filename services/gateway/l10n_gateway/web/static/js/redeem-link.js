import { post } from "./core/api.js";

// It waits for a click, as some mail scanners run a page's scripts.
const button = document.querySelector("button");
button.addEventListener("click", async () => {
  button.disabled = true;
  try {
    await post("/auth/link", { token: location.hash.slice(1) });
    location.replace("/");
  } catch (problem) {
    const advice = problem.status === 401 ? " The operator prints one with “l10n-admin sign-in-link”." : "";
    document.querySelector("[role=alert]").textContent = problem.message + advice;
    button.disabled = false;
  }
});
