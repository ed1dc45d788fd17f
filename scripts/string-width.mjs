// Stands in for the package of that name in the bundle. yargs uses it only to lay out help, which is plain ASCII, and
// the real one takes as long to load as all the rest.
export default (text) => text.length;
