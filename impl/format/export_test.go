package format

// The limits, for the tests outside the package.
const ()
