// Package spec is the textbook: Ginkgo contracts and rapid properties, one file per formula.
// README.md, which TestLesson generates from them, has each formula and its contracts in reading order.
package spec
