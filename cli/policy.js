// The content security policy. The pages carry it in a meta tag, and workers get it as a header.

export const POLICY = [
  "default-src 'none'",
  // Formulas are compiled to WebAssembly.
  "script-src 'self' 'wasm-unsafe-eval'",
  // The xlsx reader unzips a large sheet in a worker made from a blob, which inherits this policy.
  "worker-src 'self' blob:",
  "connect-src 'self'",
  // KaTeX and CodeMirror write styles inline.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");
