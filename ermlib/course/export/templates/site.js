// MathJax reads this as it loads. Its package has one output format and one font.
window.MathJax = {
  config: ["TeX-AMS-MML_HTMLorMML-full.js"],
  "HTML-CSS": {
    availableFonts: [],
    preferredFont: null,
    webFont: "STIX-Web",
    imageFont: null,
    matchFontHeight: false,
    scale: 112,
    // The column of text. Left to measure it, MathJax would break formulas in table cells.
    linebreaks: { automatic: true, width: "38em" },
  },
  MMLorHTML: { prefer: "HTML" },
  "fast-preview": { disabled: true },
  tex2jax: {
    inlineMath: [["\\(", "\\)"], ["$", "$"]],
    ignoreClass: "no-math",
    processClass: "math",
    preview: "none",
  },
  messageStyle: "none",
  showMathMenu: false,
  AuthorInit() {
    // MathJax wrongly believes that Firefox cannot load a font from a file in another folder.
    MathJax.Hub.Register.StartupHook("End Config", () => {
      MathJax.OutputJax["HTML-CSS"].allowWebFonts = "otf";
    });
  },
};

// Paper cannot be unfolded, so a handout shows the answers.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open], .folded-code)");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), {
    once: true,
  });
});
