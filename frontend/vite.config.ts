import { deflateSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

const outDir = "../server/tdlab_server/static";

const rewriting = (name: string, file: RegExp, rewrite: (css: string) => string): Plugin => ({
  name,
  enforce: "pre",
  transform: (css, id) => (file.test(id) ? rewrite(css) : null),
});

// KaTeX lists each font three times, for browsers older than any that run the page.
const woff2Only = rewriting("woff2-only", /katex\.min\.css$/, (css) =>
  css.replace(/,url\([^)]+\) format\("\w+"\)/g, ""),
);

// Other alphabets, in a title, fall back on the system's font.
const NEEDED =
  /inter-(latin|greek|extra)-wght|KaTeX_(Main-(Regular|Bold)\.|Math-Italic|Size|AMS|Caligraphic-R)/;
const fewFonts = rewriting("few-fonts", /(katex\.min|wght)\.css$/, (css) =>
  css.replace(/@font-face\s*\{[^}]*\}/g, (face) => (NEEDED.test(face) ? face : "")),
);

/** Puts the script, deflated, and its styles into the page, with the licences of what they hold. */
const oneFile: Plugin = {
  name: "one-file",
  enforce: "post",
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      const take = (ending: string) => {
        const [name, file] = Object.entries(bundle).find(([each]) => each.endsWith(ending)) ?? [];
        if (!name || !file) throw new Error(`The player has no ${ending} file.`);
        delete bundle[name];
        return String("code" in file ? file.code : file.source);
      };
      const script = deflateSync(take(".js"), { level: 9 }).toString("base64");
      const unpack = `const bytes = Uint8Array.from(atob("${script}"), (c) => c.charCodeAt(0));
        const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
        const textContent = await new Response(stream).text();
        document.body.append(Object.assign(document.createElement("script"), { type: "module", textContent }));`;
      const inside = `<style>${take(".css")}</style><script type="module">${unpack}</script>
        <!-- ${take("licences.md").replaceAll("--", "- -")} -->`;
      const page = bundle["player.html"] as { source: string };
      page.source = page.source
        .replace(/<(script|link)[^>]*\.\/assets\/[^>]*>(<\/script>)?/g, "")
        .replace("</body>", () => `${inside}</body>`);
    },
  },
};

export default defineConfig(({ mode }) => ({
  base: "./",
  build: {
    outDir,
    emptyOutDir: mode !== "player",
    license: { fileName: mode === "player" ? "player-licences.md" : "licences.md" },
    // Swagger UI is large, and only the API docs load it.
    chunkSizeWarningLimit: 2500,
    rolldownOptions: { input: mode === "player" ? "player.html" : ["index.html", "docs.html"] },
    ...(mode === "player" && { assetsInlineLimit: () => true, modulePreload: false }),
  },
  plugins: [woff2Only, ...(mode === "player" ? [fewFonts, oneFile] : [])],
}));
