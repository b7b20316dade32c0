// Makes Neo4j Browser's pictures readable. Its style sheets can only show a property as it is, so
// this replaces a few methods of the version in jars.lock. tests/server/browser checks them.
window.authclustPictures = (onDoubleClick) => {
  const LINE = 13; // characters that fit across a node
  const LINES = 4;

  // Webpack hands its table of modules to a module that is pushed to it.
  let modules;
  webpackJsonp.push([[], { authclust: (_, __, require) => (modules = require.c) }, [["authclust"]]]);
  const prototypeOf = (name) =>
    Object.values(modules).find((module) => module.exports?.[name]).exports[name].prototype;
  function after(prototype, name, addition) {
    const original = prototype[name];
    prototype[name] = function (...values) {
      original.apply(this, values);
      addition.apply(this, values);
    };
  }

  const isOurs = (node) => node.labels.includes("Authclust") && !node.labels.includes("Corpus");
  const nameOf = (node) => node.propertyMap.value ?? node.propertyMap.id ?? "";

  // A name too long to show whole loses what it has in common with the other long names.
  function shortened(names) {
    const room = LINE * LINES;
    const long = [...new Set(names)].map((name) => [...name]).filter((name) => name.length > room);
    return names.map((whole) => {
      const name = [...whole];
      if (name.length <= room) return whole;
      const differences = long.map((other) => name.findIndex((letter, at) => letter !== other[at]));
      const telling = Math.max(-1, ...differences);
      const end = telling < 0 ? name.length : Math.min(name.length, Math.max(room - 2, telling + LINE));
      const start = Math.max(0, end - room + 2);
      return (start ? "…" : "") + name.slice(start, end).join("") + (end < name.length ? "…" : "");
    });
  }

  // Lines end after a separator if the name still fits then.
  function wrapped(name) {
    const atSeparators = new RegExp(`.{1,${LINE + 1}}$|.{1,${LINE}}[-_/. ]|.{${LINE}}`, "gsu");
    const lines = name.match(atSeparators) ?? [];
    return lines.length <= LINES ? lines : name.match(new RegExp(`.{1,${LINE}}`, "gsu"));
  }

  const geometry = prototypeOf("GraphGeometryModel");
  after(geometry, "formatNodeCaptions", function (nodes) {
    const byName = (node) => /^\{(id|value)\}$/.test(this.style.forNode(node).get("caption"));
    const ours = nodes.filter((node) => isOurs(node) && byName(node));
    shortened(ours.map(nameOf)).forEach((name, number) => {
      const node = ours[number];
      const size = parseFloat(this.style.forNode(node).get("font-size"));
      node.caption = wrapped(name).map((text, line, lines) => {
        return { node, text, baseline: (line + 0.8 - lines.length / 2) * size };
      });
    });
  });
  after(geometry, "formatRelationshipCaptions", (relationships) => {
    for (const each of relationships.filter((each) => isOurs(each.source))) {
      const { same, state } = each.propertyMap;
      if (each.type === "VERDICT") {
        const kind = { true: "same", false: "different" }[same] ?? "clear";
        each.caption = state === "current" ? kind : `${kind}: ${state ?? "pending"}`;
      } else {
        const number = /\d\.\d+(e-\d+)?$/;
        // A score is cut off and not rounded, here as everywhere else.
        each.caption = each.caption.replace(number, (found) => Number(found).toFixed(6).slice(0, -3));
      }
    }
  });

  // Browser fits a picture to its frame only once the nodes have stopped moving.
  const visualization = prototypeOf("Visualization");
  after(visualization, "precomputeAndStart", function () {
    this.render();
    this.zoomToFitViewport();
  });

  addEventListener("dblclick", (event) => {
    const link = event.target.closest("g.relationship")?.__data__;
    if (link && [link.source, link.target].every(isOurs)) {
      onDoubleClick(link.source.propertyMap, link.target.propertyMap);
    }
  });
};
