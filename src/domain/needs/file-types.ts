export type FileType = 'source' | 'docs' | 'data';

/** Matches the whole of a text against any of the patterns, which are parted by white space. */
export function oneOf(patterns: string): RegExp {
  return new RegExp(`^(?:${patterns.trim().split(/\s+/).join('|')})$`);
}

const SOURCE = oneOf(`
  [cm]?[jt]s [jt]sx vue svelte astro coffee py pyi pyx pxd rb rbs rbi go rs java kt scala groovy clj[cs]? cs fs[i]? vb
  swift m mm c h cc hh cpp hpp cxx hxx inl cu cuh php dart exs? erl hrl hs mli? elm gleam lua r jl zig nim cr d f90
  html? css scss sass less styl erb haml slim ejs hbs mustache pug twig liquid njk jinja2? h?eex cshtml razor xaml
  gohtml templ jbuilder builder rabl jsp[fx]? tagx? ftlh? tera mako ascx aspx qml glsl wgsl hlsl feature snap golden`);
const DOCS = oneOf('mdx? markdown rst adoc asciidoc txt text tex bib org rdoc pod mmd puml');
const DOC_NAMES = oneOf('readme licen[cs]e copying notice authors contributors changelog changes history news todo');
const MAN_PAGE = /^[a-z][\w-]*(?<!file|rc|sudoers|crontab)\.[1-8]$/;
const MEDIA = oneOf('png jpe?g gif webp avif ico woff2? ttf otf');
const DATA = oneOf('json[c5l]? ndjson geojson ya?ml xml csv tsv svg pot? xlf xliff arb ftl resx strings stringsdict');

/** Servers and build tools keep their settings in these formats, so only an application's usual names count. */
const SETTINGS = oneOf('toml ini cfg conf properties');
const SETTINGS_NAMES = oneOf(String.raw`app application config settings defaults messages(?:_\w+)?`);
const TEXT_FOLDERS = oneOf('locales? i18n l10n lang translations fixtures testdata content');

/** The ordinary type that a lower-case file name shows, if any. */
export function fileTypeOf(name: string, folders: string[]): FileType | undefined {
  const dot = name.lastIndexOf('.');
  if (dot < 0) return DOC_NAMES.test(name) ? 'docs' : undefined;
  const [stem, extension] = [name.slice(0, dot), name.slice(dot + 1)];
  if (SOURCE.test(extension)) return 'source';
  if (DOCS.test(extension) || MAN_PAGE.test(name)) return 'docs';
  if (DATA.test(extension) || MEDIA.test(extension)) return 'data';
  const isApplications = SETTINGS_NAMES.test(stem) || folders.some((folder) => TEXT_FOLDERS.test(folder));
  return SETTINGS.test(extension) && isApplications ? 'data' : undefined;
}
