// Runs before MLflow's own script, on the page that `shrinklab ui` serves. The storage keys are internal to MLflow.
//
// MLflow applies a saved view only while the address has no sort or filter, and then writes both into the address.
// On a reload or Back it therefore falls back on the state in localStorage, so the comparison is put there too.
(({ viewKey, viewTag, runsPerRequest }) => {
  const FACETS = [
    "searchFilter", "orderByKey", "orderByAsc", "startTime", "lifecycleFilter", "modelVersionFilter", "datasetsFilter",
  ];
  const DEFAULTS = {
    "runs_page.page_size_v0": runsPerRequest,
    "mlflow.workflowType_v1": "machine_learning",
    "mlflow.assistant.fab.autoOpenedOnFirstLoad_v1": true,
  };

  const stateKey = (id) => `MLflowLocalStorage-1.1-ExperimentPage-["${id}"]-ReactComponentState`;

  function setDefaults() {
    for (const [key, value] of Object.entries(DEFAULTS)) {
      if (localStorage.getItem(key) === null) localStorage.setItem(key, JSON.stringify(value));
    }
  }

  // Each experiment's comparison as JSON, by its id. The request blocks, since MLflow reads its state as it starts.
  function comparisons() {
    const request = new XMLHttpRequest();
    request.open("GET", "ajax-api/2.0/mlflow/experiments/search?max_results=1000", false);
    request.send();
    const found = new Map();
    for (const experiment of JSON.parse(request.responseText).experiments ?? []) {
      const tag = experiment.tags?.find(({ key }) => key === viewTag);
      if (tag) found.set(experiment.experiment_id, JSON.parse(tag.value).state);
    }
    return found;
  }

  // What the user changes afterwards lasts until the comparison itself changes.
  function adopt(id, state) {
    const adopted = `shrinklab.view.${id}`;
    if (localStorage.getItem(adopted) === state) return;
    localStorage.setItem(stateKey(id), state);
    localStorage.setItem(adopted, state);
  }

  function address() {
    const [path, query] = location.hash.split("?");
    return { path, query: new URLSearchParams(query) };
  }

  function reapplySavedView() {
    const { path, query } = address();
    if (!query.get("viewStateShareKey")?.startsWith(viewKey)) return;
    FACETS.forEach((facet) => query.delete(facet));
    history.replaceState(history.state, "", `${path}?${query}`);
  }

  // MLflow keeps no change to a saved view, so the comparison's link opens the adopted copy, sorted and filtered anew.
  function openAdopted(states) {
    const { path, query } = address();
    const state = states.get(path.match(/^#\/experiments\/(\d+)\/runs$/)?.[1]);
    if (!state || query.get("viewStateShareKey") !== viewKey) return;
    query.delete("viewStateShareKey");
    for (const [key, value] of Object.entries(JSON.parse(state))) {
      if (FACETS.includes(key)) query.set(key, value);
    }
    history.replaceState(history.state, "", `${path}?${query}`);
  }

  // The artifact viewer's frame may not download, so the report in it asks this page to: see report.js.
  function downloadForReport({ source, data }) {
    const viewer = document.querySelector("iframe.mlflow-html-iframe");
    if (!viewer || source !== viewer.contentWindow || data?.type !== "shrinklab.download") return;
    if (typeof data.href !== "string" || !data.href.startsWith("data:") || !navigator.userActivation.isActive) return;
    Object.assign(document.createElement("a"), { href: data.href, download: String(data.name) }).click();
    source.postMessage({ type: "shrinklab.downloaded" }, "*");
  }

  addEventListener("message", downloadForReport);
  addEventListener("popstate", reapplySavedView);
  reapplySavedView();
  // If storage is full or forbidden, the rest throws, and the link opens the saved view as on any server.
  setDefaults();
  const states = comparisons();
  states.forEach((state, id) => adopt(id, state));
  openAdopted(states);
})(SETTINGS);
