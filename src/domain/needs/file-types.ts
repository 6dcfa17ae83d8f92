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
const DATA = oneOf('json[c5l]? ndjson geojson ya?ml xml csv tsv svg');
const TRANSLATION_TYPES = oneOf('pot? xlf xliff arb ftl res[xw] strings stringsdict xcstrings');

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
  if (DATA.test(extension) || TRANSLATION_TYPES.test(extension) || MEDIA.test(extension)) return 'data';
  const isApplications = SETTINGS_NAMES.test(stem) || folders.some((folder) => TEXT_FOLDERS.test(folder));
  return SETTINGS.test(extension) && isApplications ? 'data' : undefined;
}

/** The common codes, with a script or a region or both. Those that more often mean something else are left out. */
const LOCALE = `(?:${`af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fil fr ga gl gu he hi hr hu hy id it iw ja
  ka kk km kn ko ku lo lt lv mk ml mn mr ms nb ne nl nn no pa pl pt ro ru si sk sl sq sr sv sw ta te th tr uk ur uz vi zh`
  .split(/\s+/)
  .join('|')})(?:[-_][a-z]{4})?(?:[-_](?:r?[a-z]{2}|419))?`;
const TRANSLATION_FORMATS = oneOf('json[c5]? ya?ml xml properties toml ini csv tsv');
const TRANSLATION_SOURCES = oneOf('[cm]?[jt]s php');
const TRANSLATION_FOLDERS = oneOf('_?locales? i18n l10n intl langs? languages translations? locali[sz]ations?');
const TRANSLATION_PLACES = oneOf(String.raw`${LOCALE} values-${LOCALE} .*\.lproj messages strings`);
const TRANSLATION_NAMES = oneOf(`(?:.*[._-])?(?:${LOCALE}|messages|strings|labels|translations?|locales?|i18n|l10n)`);

/** Whether a file contains the texts of a user interface. `path` starts at the project's root. */
export function isTranslation(path: string): boolean {
  const folders = path.toLowerCase().split('/');
  const [, stem = '', extension = ''] = /^(.*)\.([^.]*)$/s.exec(folders.pop() ?? '') ?? [];
  if (TRANSLATION_TYPES.test(extension)) return true;
  const isInFolder = folders.some((folder) => TRANSLATION_FOLDERS.test(folder));
  if (TRANSLATION_SOURCES.test(extension)) return isInFolder;
  if (!TRANSLATION_FORMATS.test(extension)) return false;
  return isInFolder || TRANSLATION_NAMES.test(stem) || TRANSLATION_PLACES.test(folders.at(-1) ?? '');
}
