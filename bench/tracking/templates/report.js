// Added to the report's copy in MLflow, whose viewer shows it in a sandboxed frame at a blob: address. There the
// browser refuses links to anchors and downloads, and a link to another file blanks the frame.
(() => {
  if (window.parent === window || location.protocol !== "blob:") return;

  const notice = document.createElement("p");
  notice.setAttribute("role", "status");
  notice.style.cssText =
    "position: fixed; inset: auto 0 0; max-width: none; margin: 0; padding: 1em; background: #222; color: #fff";
  notice.onclick = () => notice.remove();

  function tell(text) {
    notice.textContent = text;
    document.body.append(notice);
  }

  function scrollToAnchor(id) {
    const target = id ? document.getElementById(id) : document.documentElement;
    for (let around = target; around; around = around.parentElement) {
      if (around instanceof HTMLDetailsElement) around.open = true;
    }
    target?.scrollIntoView();
  }

  // Only the page that `shrinklab ui` serves answers: see ui.js.
  let unanswered;
  function download(link) {
    parent.postMessage({ type: "shrinklab.download", href: link.href, name: link.download }, "*");
    clearTimeout(unanswered);
    unanswered = setTimeout(
      tell, 500, "This server's viewer blocks downloads. Save index.html with the button at the top right, and open it.",
    );
  }

  addEventListener("message", ({ data }) => {
    if (data?.type !== "shrinklab.downloaded") return;
    clearTimeout(unanswered);
    notice.remove();
  });

  addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    const href = link?.getAttribute("href");
    if (!link || /^https?:/.test(href)) return;
    event.preventDefault();
    if (href.startsWith("#")) scrollToAnchor(decodeURIComponent(href.slice(1)));
    else if (href.startsWith("data:")) download(link);
    else tell(`MLflow's viewer cannot open ${href}. It is in the report's folder.`);
  });
})();
