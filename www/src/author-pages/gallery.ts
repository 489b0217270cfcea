// The gallery's script: it puts this site's URL in the snippets, and connects their Copy buttons.

const COPIED_LABEL_MS = 2000;

const placeholderSite = document.querySelector<HTMLElement>("[data-site]")?.dataset.site ?? "";
const siteUrl = new URL("..", location.href).href;

for (const container of document.querySelectorAll(".example-code")) {
  const code = container.querySelector("code") as HTMLElement;
  const button = container.querySelector("button") as HTMLButtonElement;
  const snippet = code.textContent.replace(placeholderSite, () => siteUrl);
  const label = button.textContent;
  code.textContent = snippet;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(snippet);
    } catch {
      // A page that is not secure has no clipboard, so the user copies the selection.
      return getSelection()?.selectAllChildren(code);
    }
    button.textContent = button.dataset.copied ?? "";
    setTimeout(() => (button.textContent = label), COPIED_LABEL_MS);
  });
}

export {};
