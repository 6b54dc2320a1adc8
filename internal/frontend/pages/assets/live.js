// Keeps the element with data-live fresh, every so many seconds, without disturbing what is open or has the focus.
let last;

async function refresh() {
  const shown = document.querySelector("[data-live]");
  if (!shown) return;
  last ??= shown.innerHTML;
  await new Promise((wake) => setTimeout(wake, 1000 * shown.dataset.live));
  try {
    if (!document.hidden) await update(shown);
  } catch {
    // The worker may be restarting.
  }
  refresh();
}

async function update(shown) {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const fresh = page.getElementById(shown.id);
  if (!fresh || fresh.innerHTML === last) return;
  last = fresh.innerHTML;
  for (const details of shown.querySelectorAll("details[open][id]")) page.getElementById(details.id)?.setAttribute("open", "");

  const name = (element) => element.getAttribute("href") ?? element.closest("[id]").id + element.tagName;
  const focused = shown.contains(document.activeElement) && name(document.activeElement);
  shown.replaceWith(fresh);
  [...fresh.querySelectorAll("a, summary, button")].find((element) => name(element) === focused)?.focus({ preventScroll: true });
}

refresh();
