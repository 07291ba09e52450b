# The scripts are joined into one, so their top-level names are shared; the type checker follows those.
root: true
extends: eslint:recommended
env: {browser: true, es2020: true}
parserOptions: {ecmaVersion: 2020}
rules:
  no-undef: off
  no-unused-vars: [error, {vars: local}]
  no-shadow: error
  no-var: error
  prefer-const: error
  eqeqeq: error
  no-eval: error
  semi: error
  quotes: [error, single, {avoidEscape: true}]
  max-len: [error, 100]
  no-restricted-properties:
    - error
    - {property: innerHTML, message: "The app's text must stay text."}
    - {property: outerHTML, message: "The app's text must stay text."}
    - {property: insertAdjacentHTML, message: "The app's text must stay text."}
