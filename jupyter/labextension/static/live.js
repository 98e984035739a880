// Quizzes, the map and the notice of a newer lesson are written in Python: see course_lib/progress/live.py.
// This shows them in place of what a notebook has saved, keeps them fresh, and changes nothing in the notebook.

const SAVED_CARD = /^<div class="khutwa-card khutwa-(quiz|map)" dir="(\w+)" lang="([\w-]+)"/;
const CARD_PERIOD = 2000;
const NOTICE_PERIOD = 10000;
const PATIENCE = 20000;

const HAS_SERVER = JSON.parse(document.getElementById("jupyter-config-data").textContent).khutwaCards;

// The two messages that cannot come from Python.
const UNREACHABLE = {
  en: "The course is not answering, so your progress cannot be shown and no answer is being saved. Start the course again, and open the address that it prints.",
  ar: "انقطع الاتصال بالدورة، فلا يمكن الآن عرض تقدّمك ولا حفظ إجاباتك. شغّل الدورة من جديد، وافتح العنوان الذي يظهر لك.",
};
const NO_KERNEL = {
  en: "This notebook's kernel is not answering, so your progress cannot be shown and no answer is being saved. Start it from the Kernel menu.",
  ar: "نواة هذا الدفتر لا تستجيب، فلا يمكن الآن عرض تقدّمك ولا حفظ إجاباتك. شغّلها من القائمة Kernel.",
};
// Lessons stored by release 1.0 lead to the top of lesson 00 under these words.
const OLD_MAP_LINKS = ["Course map", "خريطة الدورة"];

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const warning = (text) => element("p", { className: "khutwa-problem", role: "alert", textContent: text });

export class LiveCards {
  constructor(app, panel, context, { ServerConnection, Widget }) {
    Object.assign(this, { app, panel, context, ServerConnection, Widget });
    for (const type of ["text/html", "text/markdown"]) this.replaceSavedCards(type);
    panel.node.addEventListener("click", (event) => this.followLink(event), true);
    context.ready.then(() => this.announceNewer());
    if (!HAS_SERVER) panel.sessionContext.connectionStatusChanged.connect((_, status) => this.loadAdvice(status));
  }

  // The course's own server starts each kernel with this extension. Under another, a lesson asks for it.
  loadAdvice(status) {
    if (status !== "connected" || !this.panel.hasClass("khutwa-lesson")) return;
    const code = 'get_ipython().extension_manager.load_extension("course_lib.launcher.advice")';
    this.panel.sessionContext.session.kernel.requestExecute({ code, silent: true, stop_on_error: false });
  }

  ask(route, query, body) {
    return HAS_SERVER ? this.askServer(route, query, body) : this.askKernel(route, query, body);
  }

  async askKernel(route, query, body) {
    await this.panel.sessionContext.ready;
    const { kernel } = this.panel.sessionContext.session;
    if (kernel.connectionStatus === "disconnected") throw new Error("The kernel has gone");
    const request = JSON.stringify(JSON.stringify([route, { ...query, path: this.context.localPath }, body]));
    const card = `__import__("course_lib.progress.live").progress.live.reply_from_kernel(${request})`;
    const { done } = kernel.requestExecute({ code: "", silent: true, stop_on_error: false, user_expressions: { card } });
    const late = new Promise((_, fail) => setTimeout(fail, PATIENCE));
    return (await Promise.race([done, late])).content.user_expressions.card.data["application/json"];
  }

  async askServer(route, query, body) {
    const settings = this.app.serviceManager.serverSettings;
    // Looking is not activity, or a hub could never stop the server of a student who has left the map open.
    const search = new URLSearchParams({ ...query, path: this.context.localPath, ...(!body && { no_track_activity: 1 }) });
    const request = { method: body ? "POST" : "GET", body, signal: AbortSignal.timeout(PATIENCE) };
    const reply = await this.ServerConnection.makeRequest(`${settings.baseUrl}khutwa/${route}?${search}`, request, settings);
    if (!reply.ok) throw new Error(reply.statusText);
    return reply.json();
  }

  replaceSavedCards(type) {
    const registry = this.panel.content.rendermime;
    const usual = registry.getFactory(type);
    const createRenderer = (options) => {
      const renderer = usual.createRenderer(options);
      const render = renderer.renderModel.bind(renderer);
      renderer.renderModel = async (output, ...more) => {
        const [, kind, dir, lang] = SAVED_CARD.exec(output.data[type]) ?? [];
        if (!kind) return render(output, ...more);
        const host = element("div", { className: "khutwa-live", dir, lang });
        renderer.node.replaceChildren(host);
        const route = kind === "map" ? "map" : `quiz/${this.quizOf(output)}`;
        this.keepLive(host, route, () => renderer.isDisposed || host.parentNode !== renderer.node);
      };
      return renderer;
    };
    registry.addFactory({ ...usual, mimeTypes: [type], createRenderer }, registry.getRank(type));
  }

  // A quiz stored by release 1.0 does not name its lesson, but its cell does.
  quizOf(output) {
    const holdsIt = ({ outputs }) => Array.from({ length: outputs?.length }, (_, n) => outputs.get(n)).includes(output);
    const source = [...this.context.model.cells].find(holdsIt)?.sharedModel.getSource();
    return (/data-quiz="(\w+)"/.exec(output.data["text/html"]) ?? /quiz\(["'](\w+)/.exec(source))?.[1];
  }

  keepLive(host, route, isGone) {
    let shown;
    let queue = Promise.resolve(); // One request at a time, so that an older reply never covers a newer one.
    const show = (html) => {
      if (html !== shown) host.innerHTML = shown = html;
    };
    const update = (button) => {
      const place = button?.closest("[data-place]")?.dataset.place;
      return (queue = queue.then(async () => {
        try {
          const { html, problem } = await this.ask(route, { language: host.lang }, button?.dataset.sends);
          show(html);
          if (!button) return;
          host.querySelector(".khutwa-problem")?.remove();
          const group = host.querySelector(place ? `[data-place="${place}"]` : "[data-place]");
          if (problem) (place ? group : button).after(warning(problem));
          else group?.focus();
        } catch {
          const trouble = HAS_SERVER ? UNREACHABLE : NO_KERNEL;
          show(warning(trouble[host.lang] ?? trouble.en).outerHTML);
        }
        if (button) host.querySelector(".khutwa-problem")?.scrollIntoView({ block: "nearest" });
      }));
    };
    host.addEventListener("click", ({ target }) => {
      const button = target.closest("button[data-sends]");
      if (button) update(button);
    });
    host.addEventListener("dblclick", (event) => event.stopPropagation()); // It would open a Markdown cell's source.
    whileInView(host, CARD_PERIOD, update, isGone);
  }

  // The header of a panel stays in view while its cells scroll.
  announceNewer() {
    const edition = this.context.model.getMetadata("khutwa")?.edition;
    if (!edition) return;
    const banner = new this.Widget();
    banner.addClass("khutwa-live");
    banner.addClass("khutwa-banner");
    let shown = "";
    const update = async () => {
      const { html } = await this.ask("newer", { edition }).catch(() => ({ html: shown }));
      if (html === shown) return;
      banner.node.innerHTML = shown = html;
      if (html) this.panel.contentHeader.addWidget(banner);
      else banner.parent = null;
    };
    whileInView(this.panel.node, NOTICE_PERIOD, update, () => this.panel.isDisposed);
  }

  followLink(event) {
    const link = event.target.closest(".khutwa-lesson a[href]");
    if (!link) return;
    const href = link.getAttribute("href");
    const isOld = OLD_MAP_LINKS.includes(link.textContent) && href.includes("00_start.ipynb");
    if (!isOld && !link.closest(".khutwa-live")) return;
    event.preventDefault();
    event.stopPropagation();
    const file = isOld ? "map.ipynb" : decodeURIComponent(href);
    const path = this.app.serviceManager.contents.resolvePath(this.context.path, `../${file}`);
    this.app.commands.execute("docmanager:open", { path });
  }
}

// Call `update` now, whenever the node comes into view, and every `period` while it stays there.
function whileInView(node, period, update, isGone) {
  let inView = false;
  let busy = false;
  const refresh = async () => {
    if (busy) return;
    busy = true;
    await update();
    busy = false;
  };
  const tick = () => {
    if (isGone()) stop();
    else if (inView && !document.hidden) refresh();
  };
  const observer = new IntersectionObserver((changes) => {
    inView = changes.at(-1).isIntersecting;
    tick();
  });
  const timer = setInterval(tick, period);
  const stop = () => {
    clearInterval(timer);
    observer.disconnect();
    document.removeEventListener("visibilitychange", tick);
  };
  observer.observe(node);
  document.addEventListener("visibilitychange", tick);
  refresh();
}
