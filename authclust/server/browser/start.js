// Runs before Neo4j Browser does, and opens it on what the address names: `corpus`, and perhaps
// a `view` of `id`, with `other` for a pair and `by` for groups.
//
// Browser's own start-up commands cannot pass a value from the address to a query, so this uses its
// message bus. The messages are those of the version in jars.lock. tests/server/browser checks them.
(() => {
  const setup = window.authclustSetup;
  const asked = new URL(location.href);
  let store, bus;

  // Browser fills in its login form from the address. A bookmark should not keep the port.
  if (!asked.searchParams.has("dbms")) {
    const filled = new URL(asked);
    filled.searchParams.set("dbms", setup.dbms);
    history.replaceState(null, "", filled);
  }

  const run = (cmd) => bus.send("commands/SYSTEM_COMMAND_QUEUED", { cmd });
  const complain = (errorMessage) => bus.send("commands/SHOW_ERROR_MESSAGE", { errorMessage });

  // React keeps the store and the bus as properties of the outermost components.
  function provided(name) {
    let part = document.getElementById("mount")._reactRootContainer._internalRoot.current;
    while (!part.memoizedProps?.[name]) part = part.child;
    return part.memoizedProps[name];
  }

  function configure() {
    // With autoComplete on, Browser draws every edge between the nodes shown, whatever was asked.
    bus.send("settings/UPDATE", { state: { autoComplete: false, initCmd: "" } });
    bus.send("settings/DISABLE_IMPLICIT_INIT_COMMANDS", {});
    bus.send("grass/UPDATE_GRAPH_STYLE_DATA", { styleData: setup.style });
    // Open, the panel of properties would cover a third of the picture.
    bus.send("frames/SET_NODE_PROPERTIES_COLLAPSED_BY_DEFAULT", { expandedByDefault: false });

    const folder = "authclust";
    const saved = store.getState().documents.map((favorite) => favorite.id);
    const ours = saved.filter((id) => id?.startsWith(`${folder}/`));
    bus.send("favorites/REMOVE_FAVORITES", { ids: ours });
    bus.send("folders/LOAD_FOLDERS", {
      folders: [
        ...store.getState().folders.filter((other) => other.id !== folder),
        { id: folder, name: folder },
      ],
    });
    bus.send("favorites/LOAD_FAVORITES", {
      favorites: Object.entries(setup.queries).map(([name, content]) => {
        return { id: `${folder}/${name}`, folder, content };
      }),
    });
  }

  // The guide's parameters. They are always all set, and outlast a reload of this tab.
  let parameters = {};

  function setParameters(changes) {
    parameters = { ...parameters, ...changes };
    store.dispatch({ type: "params/UPDATE", params: parameters, ours: true });
    sessionStorage.setItem("authclust", JSON.stringify({ search: location.search, parameters }));
    decorate();
  }

  // What is not given starts as an example from the corpus. This yields whether the corpus exists.
  async function openCorpus(corpus, given = {}) {
    const answer = await new Promise((resolve) => {
      bus.self("cypher/REQUEST", { query: setup.examples, params: { corpus } }, resolve);
    });
    const examples = answer.result?.records[0]?.toObject();
    const unset = Object.fromEntries(setup.parameters.map((name) => [name, null]));
    setParameters({ ...unset, corpus, ...examples, ...given });
    if (!examples) {
      run(setup.queries["22_corpora"]);
      const lacking = corpus === null ? "no corpus yet" : `no corpus ${JSON.stringify(corpus)}`;
      complain(answer.error?.message ?? `There is ${lacking}; authclust ingest makes one.`);
    }
    return Boolean(examples);
  }

  // The user has set parameters, in the guide or with a command.
  function change(changes) {
    const given = Object.fromEntries(Object.entries(changes).filter(([name]) => name in parameters));
    const differs = (name) => name in given && given[name] !== parameters[name];
    // What was said of one pair must not be recorded for the next.
    const unsaid = { same: null, note: "" };
    const fresh = ["id", "other_id", "field", "value", "other_value"].some(differs) ? unsaid : {};
    if (differs("corpus")) {
      history.replaceState(null, "", `?${new URLSearchParams({ corpus: given.corpus })}`);
      setParameters({ ...unsaid, ...given });
      openCorpus(given.corpus, given);
    } else {
      setParameters({ ...fresh, ...given });
    }
  }

  // A document or a group, alone or in a pair, as parameters and the query that shows it.
  function subject(first, second, field) {
    if (field) {
      const values = { field, value: first, ...(second && { other_value: second }) };
      return [values, "17_around_a_group"];
    }
    return second ? [{ id: first, other_id: second }, "21_read_a_pair"] : [{ id: first }, "05_around_a_document"];
  }

  function show(first, second, field, corpus) {
    const [values, query] = subject(first, second, field);
    change({ corpus, ...values });
    run(setup.queries[query]);
  }

  // `authclust serve` may start later, or on another port, so its address is read again and again.
  // Its host name is worked out from the password, as credentials.py does it.
  let pages = "";

  async function followPages() {
    const { activeConnection, connectionsById } = store.getState().connections;
    const secret = new TextEncoder().encode(`pages ${connectionsById[activeConnection].password}`);
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", secret)).slice(0, 6);
    const name = [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const read = async () => {
      const answer = await fetch("authclust/pages.txt", { cache: "no-store" }).catch(() => null);
      if (answer?.ok) pages = (await answer.text()).replace("PRIVATE", name);
      decorate();
    };
    await read();
    setInterval(() => document.hidden || read(), 1000);
    addEventListener("visibilitychange", read);
  }

  async function welcome() {
    await followPages();
    run(`:guide ${new URL("authclust/guide.html", asked)}`);
    const { corpus = null, view, id, other, by } = Object.fromEntries(asked.searchParams);
    let [given, query] = id ? subject(id, other, by) : [{}, "01_picture"];
    if (id && view === "cluster" && !by) query = "03_one_cluster";
    const kept = JSON.parse(sessionStorage.getItem("authclust"));
    if (kept?.search === location.search && kept.parameters.corpus) {
      // A parameter that had no value takes the example, which the corpus may have gained since.
      given = Object.fromEntries(Object.entries(kept.parameters).filter(([, value]) => value !== null));
    }
    if (await openCorpus(given.corpus ?? corpus, given)) run(setup.queries[query]);
    for (const type of ["params/UPDATE", "params/REPLACE"]) {
      bus.take(type, (action) => action.ours || change(action.params));
    }
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // The guide has an input for each parameter, so that no value needs Cypher's quoting.
  function addInput(place) {
    const name = place.dataset.parameter;
    const kinds = { "": "choose", true: "the same author", false: "different authors" };
    const options = Object.entries(kinds).map(([value, text]) => element("option", { value }, text));
    const input = name === "same" ? element("select", {}, ...options) : element("input", {});
    input.ariaLabel = name;
    input.onchange = () => {
      const blank = ["note", "by"].includes(name) ? "" : null;
      change({ [name]: name === "same" ? JSON.parse(input.value || null) : input.value || blank });
    };
    place.append(input);
  }

  // The columns by which a row names a pair, or else one document or group.
  const NAMING = [
    ["document1", "document2"], ["group1", "group2"], ["first", "second"],
    ["linked_to", "document"], ["linked_to", "group"],
    ["document", "nearest"], ["document", "representative"], ["document"], ["cluster"],
  ];

  function addLinks(row) {
    let part = row[Object.keys(row).find((key) => /^__react(Fiber|InternalInstance)/.test(key))];
    while (part && !part.memoizedProps?.row) part = part.return;
    const record = part?.memoizedProps.row.original.toObject?.() ?? {};
    const columns = NAMING.find((names) => names.every((name) => typeof record[name] === "string"));
    const cell = row.cells[0].appendChild(element("div", { className: "authclust-links" }));
    if (!columns || columns.some((name) => record[name].startsWith("There is no such "))) return;

    const [first, second] = columns.map((name) => record[name]);
    const by = record.field ?? (columns.at(-1).startsWith("group") ? parameters.field : null);
    const query = { corpus: parameters.corpus, ...(by && { by }) };
    Object.assign(query, second ? { first, second } : { id: first });
    const link = cell.appendChild(element("a", { target: "_blank" }, second ? "Evidence" : "Open"));
    link.dataset.page = `/${second ? "link" : columns[0]}?${new URLSearchParams(query)}`;
    if ("text1" in record) {
      row.closest("table").classList.add("authclust-texts");
    } else {
      const onclick = () => show(first, second, by, query.corpus);
      const properties = { onclick, role: "button" };
      cell.append(element("a", properties, second && !by ? "Read both" : "Draw"));
    }
  }

  function decorate() {
    document.querySelectorAll("[data-parameter]:not(:has(*))").forEach(addInput);
    for (const input of document.querySelectorAll("[data-parameter] > *")) {
      const value = String(parameters[input.parentElement.dataset.parameter] ?? "");
      if (input.shown !== value) input.value = input.shown = value;
    }
    document.querySelectorAll(".relatable tbody tr:not(:has(.authclust-links))").forEach(addLinks);
    for (const link of document.querySelectorAll("a[data-page]")) link.href = pages + link.dataset.page;
  }

  addEventListener("DOMContentLoaded", () => {
    history.replaceState(null, "", asked);
    [store, bus] = [provided("store"), provided("bus")];
    configure();
    window.authclustPictures((a, b) => {
      if (a.field === b.field) show(a.value ?? a.id, b.value ?? b.id, a.field, a.corpus);
    });
    new MutationObserver(decorate).observe(document.body, { childList: true, subtree: true });
    bus.one("connections/CONNECTION_SUCCESS", welcome);
  });
})();
