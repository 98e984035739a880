// A prebuilt JupyterLab extension, small enough to need no bundler. JupyterLab calls `init` with
// the modules that it shares, and then `get` for the plugins. It changes only the course's own notebooks.
(() => {
  const stylesheet = new URL("course.css", document.currentScript.src);
  const live = new URL("live.js", document.currentScript.src);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: stylesheet }));

  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const IMPORT = /^(from|import) course_lib\b/m;

  let shared;
  const load = async (name) => (await Object.values(shared[name])[0].get())();

  const isLesson = (model) =>
    model.getMetadata("khutwa") !== undefined ||
    model.sharedModel.cells.some((cell) => cell.cell_type === "code" && IMPORT.test(cell.getSource()));

  // JupyterLab would take Enter to edit the cell, and the arrows to move to another.
  function keepKeyInControl(event) {
    const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    const controls = ".khutwa-explorer, .khutwa-live, .khutwa-card summary, .khutwa-lesson .jp-Cell :is(summary, a)";
    if (plain && event.target.closest(controls)) event.stopPropagation();
  }

  // A saved widget refers to a kernel that will be gone tomorrow, and would reopen as an error.
  // So the course's own are saved as their pictures. A student's other widgets are left alone.
  function saveStills(model) {
    const whole = model.toJSON.bind(model);
    const still = (output) => {
      if (!output.metadata?.khutwa?.still) return output;
      const { [WIDGET]: live, ...data } = output.data;
      return { ...output, data };
    };
    model.toJSON = () => {
      const notebook = whole();
      const cells = notebook.cells.map((cell) => (cell.outputs ? { ...cell, outputs: cell.outputs.map(still) } : cell));
      return { ...notebook, cells };
    };
  }

  // IPython sends an image's alternative text in its metadata, and JupyterLab ignores it.
  function describeImages(registry, model) {
    const usual = registry.getFactory("image/png");
    const createRenderer = (options) => {
      const image = usual.createRenderer(options);
      const render = image.renderModel.bind(image);
      image.renderModel = async (output, ...more) => {
        await render(output, ...more);
        const alt = output.metadata["image/png"]?.alt;
        if (alt && isLesson(model)) image.node.querySelector("img").alt = alt;
      };
      return image;
    };
    registry.addFactory({ ...usual, mimeTypes: ["image/png"], createRenderer }, registry.getRank("image/png"));
  }

  // The header of a panel stays in view while its cells scroll.
  async function markSolved(panel, text) {
    const { Widget } = await load("@lumino/widgets");
    const banner = new Widget();
    banner.addClass("khutwa-solved");
    banner.node.append(Object.assign(document.createElement("bdi"), { textContent: text }));
    panel.contentHeader.addWidget(banner);
  }

  function extend(panel, context) {
    const { model } = context;
    const classify = () => panel.toggleClass("khutwa-lesson", isLesson(model));
    saveStills(model);
    describeImages(panel.content.rendermime, model);
    context.saveState.connect(classify, panel);
    context.ready.then(() => {
      classify();
      const solved = model.getMetadata("khutwa")?.solved;
      if (solved) markSolved(panel, solved);
    });
  }

  const plugin = (LiveCards, modules) => ({
    id: "khutwa:lessons",
    autoStart: true,
    activate(app) {
      app.shell.node.addEventListener("keydown", keepKeyInControl);
      app.docRegistry.addWidgetExtension("Notebook", { createNew: extend });
      app.docRegistry.addWidgetExtension("Notebook", {
        createNew: (panel, context) => void new LiveCards(app, panel, context, modules),
      });
    },
  });
  async function get() {
    const [{ LiveCards }, { ServerConnection }, { Widget }] = await Promise.all([
      import(live),
      load("@jupyterlab/services"),
      load("@lumino/widgets"),
    ]);
    return () => ({ __esModule: true, default: [plugin(LiveCards, { ServerConnection, Widget })] });
  }
  (window._JUPYTERLAB ??= {}).khutwa = { init: (scope) => void (shared = scope), get };
})();
