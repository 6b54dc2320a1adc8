// Keeps what is typed into a form with data-keep for as long as the tab is open, so that it survives the end of a sign-in.
const person = document.body.dataset.person;
const keyOf = (form) => JSON.stringify([person, location.pathname, new URLSearchParams(location.search).get("with"), form.dataset.keep]);
const typedInto = (form) => [...form.elements].filter((field) => field.matches("select, textarea, input:not([type=hidden], [type=file], [type=password])"));

// A form that was sent is done with once the person has got to another page.
const sent = JSON.parse(sessionStorage.getItem("sent"));
if (person && sent) {
  if (sent.path !== location.pathname) sessionStorage.removeItem(sent.key);
  sessionStorage.removeItem("sent");
}

for (const form of document.querySelectorAll("form[data-keep]")) {
  const kept = JSON.parse(sessionStorage.getItem(keyOf(form))) ?? {};
  for (const field of typedInto(form).filter((field) => field.name in kept)) {
    field.value = kept[field.name];
    for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  }
  form.addEventListener("input", ({ target }) => {
    if (typedInto(form).includes(target)) sessionStorage.setItem(keyOf(form), JSON.stringify(Object.assign(kept, { [target.name]: target.value })));
  });
  form.addEventListener("submit", () => sessionStorage.setItem("sent", JSON.stringify({ key: keyOf(form), path: location.pathname })));
}

document.querySelector("[action='/sign-out']")?.addEventListener("submit", () => sessionStorage.clear());
document.querySelector("[aria-invalid]")?.focus();

// The second click of a double click sends nothing.
document.addEventListener("click", (click) => {
  if (click.detail > 1 && click.target.matches("form[method=post] button")) click.preventDefault();
});
