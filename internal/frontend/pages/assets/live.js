// Keeps the element with data-live fresh, every so many seconds, without disturbing what is open or has the focus.
// While it cannot, the page says so.
let last;

async function refresh() {
  const shown = document.querySelector("[data-live]");
  if (!shown) return;
  last ??= shown.innerHTML;
  await new Promise((wake) => setTimeout(wake, 1000 * shown.dataset.live));
  if (!document.hidden) {
    const reply = await fetch(location.href, { signal: AbortSignal.timeout(15000) }).catch(() => null);
    const html = reply?.ok && !reply.redirected && (await reply.text().catch(() => null));
    document.getElementById("signed-out").hidden = !reply?.redirected;
    document.getElementById("worker-down").hidden = Boolean(html || reply?.redirected);
    shown.classList.toggle("stale", !html);
    if (html) update(shown, html);
  }
  refresh();
}

function update(shown, html) {
  const page = new DOMParser().parseFromString(html, "text/html");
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
