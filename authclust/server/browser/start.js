// Runs before Neo4j Browser does, and opens it on the corpus that `?corpus=` names.
//
// Browser's own start-up commands cannot pass a value from the address to a query, so this uses its
// message bus. The messages are those of the version in jars.lock, and tests/browser checks them.
(() => {
  const setup = window.authclustSetup;
  const asked = new URL(location.href);
  const corpus = asked.searchParams.get("corpus");

  // Browser fills in its login form from the address. A bookmark should not keep the port.
  if (!asked.searchParams.has("dbms")) {
    const filled = new URL(asked);
    filled.searchParams.set("dbms", setup.dbms);
    history.replaceState(null, "", filled);
  }

  // React keeps the store and the bus as properties of the outermost components.
  function provided(name) {
    let part = document.getElementById("mount")._reactRootContainer._internalRoot.current;
    while (!part.memoizedProps?.[name]) part = part.child;
    return part.memoizedProps[name];
  }

  function prepare(store, bus) {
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
      favorites: setup.queries.map(([name, content]) => ({ id: `${folder}/${name}`, folder, content })),
    });
  }

  function welcome(bus) {
    const run = (cmd) => bus.send("commands/SYSTEM_COMMAND_QUEUED", { cmd });
    run(`:guide ${new URL("authclust/guide.html", asked)}`);
    bus.self("cypher/REQUEST", { query: setup.examples, params: { corpus } }, (answer) => {
      const examples = answer.result?.records[0]?.toObject();
      if (examples) {
        bus.send("params/UPDATE", { params: examples });
        run(":params");
        run(setup.queries[0][1]);
      } else {
        const lacking = corpus === null ? "no corpus yet" : `no corpus ${JSON.stringify(corpus)}`;
        const errorMessage = answer.error?.message ?? `There is ${lacking}; run authclust ingest.`;
        bus.send("commands/SHOW_ERROR_MESSAGE", { errorMessage });
      }
    });
  }

  addEventListener("DOMContentLoaded", () => {
    history.replaceState(null, "", asked);
    const [store, bus] = [provided("store"), provided("bus")];
    prepare(store, bus);
    bus.one("connections/CONNECTION_SUCCESS", () => welcome(bus));
  });
})();
