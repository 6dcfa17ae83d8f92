/** Added by hand to a need of the frozen store. */
const USERS_OWN_KEY = 'ticket';

function typeOf(value) {
  return Array.isArray(value) ? 'array' : typeof value;
}

/** For each section, the names that are promised at each place. */
export class Surface {
  sections = {};
  /** Commands, routes and tools that the build has and the survey did not call, so their keys are not listed. */
  uncalled = [];

  /** `install` is the folder of the build to survey. */
  constructor(install) {
    this.install = install;
  }

  add(section, place, names) {
    this.sections[section] ??= {};
    const known = this.sections[section][place] ?? [];
    if (names.length > 0) this.sections[section][place] = [...new Set([...known, ...names])].sort();
  }

  /** The keys of a value and their types, at every depth but below those named in `closed`. A need's inner parts are listed once. */
  addKeys(section, place, value, closed = [], path = '') {
    if (Array.isArray(value)) {
      for (const each of value) this.addKeys(section, place, each, closed, `${path}[]`);
    } else if (value !== null && typeof value === 'object') {
      const keys = Object.keys(value).filter((key) => key !== USERS_OWN_KEY);
      // The type of a null is that of the key's other values.
      const typed = keys.filter((key) => value[key] !== null).map((key) => `${key}: ${typeOf(value[key])}`);
      this.add(section, path ? `${place} ${path}` : place, [...keys, ...typed]);
      const isNeed = 'createdAt' in value && 'digest' in value;
      for (const key of keys.filter((each) => !closed.includes(each))) {
        if (isNeed) this.addKeys('json', 'any need', value[key], closed, `.${key}`);
        else this.addKeys(section, place, value[key], closed, `${path}.${key}`);
      }
    }
  }

  /** The fields of a JSON Schema, with `?` on the optional ones, and the values of each enum. */
  addFields(section, place, schema, path = '') {
    const { properties = {}, required = [], items, anyOf = [] } = schema;
    const fields = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
    this.add(section, path ? `${place} ${path}` : place, [...fields, ...(schema.enum ?? []).map((one) => `=${one}`)]);
    for (const [key, inner] of Object.entries(properties)) this.addFields(section, place, inner, `${path}.${key}`);
    for (const inner of anyOf) this.addFields(section, place, inner, path);
    if (items) this.addFields(section, place, items, `${path}[]`);
  }
}

function entriesOf(sections) {
  return Object.entries(sections).flatMap(([section, places]) =>
    Object.entries(places).flatMap(([place, names]) => names.map((name) => [section, place, name])),
  );
}

/** Every value of every enum in a JSON Schema, by the key that holds it. */
export function enumsIn(schema, key = '') {
  if (schema === null || typeof schema !== 'object') return [];
  const own = Array.isArray(schema.enum) ? [[key, schema.enum]] : [];
  const below = Object.entries(schema).flatMap(([name, inner]) =>
    name === 'properties'
      ? Object.entries(inner).flatMap(([field, shape]) => enumsIn(shape, field))
      : enumsIn(inner, key),
  );
  return [...own, ...below];
}

/** What `sections` has and `other` lacks. */
export function lacking(sections, other) {
  // An operand that has become optional may still be given.
  const formsOf = (name) => [name, name.replace(/^(\d+): <(.*)>$/, '$1: [$2]')];
  return entriesOf(sections)
    .filter(([section, place, name]) => !formsOf(name).some((form) => other[section]?.[place]?.includes(form)))
    .map((entry) => entry.join(' > '));
}
