import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: {
    outDir: "../server/tdlab_server/static",
    emptyOutDir: true,
    license: { fileName: "licences.md" },
    // Swagger UI is large, and only the API docs load it.
    chunkSizeWarningLimit: 2500,
    rolldownOptions: { input: ["index.html", "docs.html"] },
  },
  plugins: [
    {
      name: "woff2-only",
      enforce: "pre",
      // KaTeX lists each font three times, for browsers older than any that run the page.
      transform: (css, id) =>
        id.endsWith("katex.min.css") ? css.replace(/,url\([^)]+\) format\("\w+"\)/g, "") : null,
    },
  ],
});
