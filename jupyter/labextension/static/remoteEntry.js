// A prebuilt JupyterLab extension, small enough to need no bundler. JupyterLab calls `init` with
// the modules that it shares, and then `get` for the plugins.
(() => {
  const stylesheet = new URL("course.css", document.currentScript.src);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: stylesheet }));

  let shared;
  const load = async (name) => (await Object.values(shared[name])[0].get())();

  // JupyterLab would take Enter to edit the cell, and the arrows to move to another.
  function keepKeyInControl(event) {
    const plain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    if (plain && event.target.closest(".khutwa-explorer, .jp-Cell summary, .jp-Cell a")) event.stopPropagation();
  }

  async function get() {
    const { IRenderMimeRegistry, RenderedImage } = await load("@jupyterlab/rendermime");

    // IPython sends an image's alternative text in its metadata, and JupyterLab ignores it.
    class DescribedImage extends RenderedImage {
      async render(model) {
        await super.render(model);
        const alt = model.metadata[this.mimeType]?.alt;
        if (alt) this.node.querySelector("img").alt = alt;
      }
    }
    const plugin = {
      id: "khutwa:accessibility",
      autoStart: true,
      requires: [IRenderMimeRegistry],
      activate(app, registry) {
        app.shell.node.addEventListener("keydown", keepKeyInControl);
        const factory = { safe: true, mimeTypes: ["image/png"], createRenderer: (o) => new DescribedImage(o) };
        registry.addFactory(factory, registry.getRank("image/png"));
      },
    };
    return () => ({ __esModule: true, default: [plugin] });
  }

  (window._JUPYTERLAB ??= {}).khutwa = { init: (scope) => void (shared = scope), get };
})();
