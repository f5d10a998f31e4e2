// Prints the calls under a folder as the TypeScript compiler resolves them: file, line, name, and the definition's place.
import path from "node:path";
import ts from "typescript";

const root = process.argv[2];
const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".js", ".mjs"], ["node_modules"]);
const program = ts.createProgram(files, {
  allowJs: true,
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  jsx: ts.JsxEmit.Preserve,
});
const checker = program.getTypeChecker();

/** @param {ts.Node} node @returns {[string, number]} */
function place(node) {
  const file = node.getSourceFile();
  return [path.relative(root, file.fileName), file.getLineAndCharacterOfPosition(node.getStart()).line + 1];
}

/** @param {ts.Node | undefined} node */
const isLambda = (node) => node !== undefined && (ts.isArrowFunction(node) || ts.isFunctionExpression(node));

/** @param {ts.Declaration} node */
function isFunction(node) {
  if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node) || ts.isPropertyAssignment(node)) {
    return isLambda(node.initializer);
  }
  if (ts.isPropertyAccessExpression(node)) return ts.isBinaryExpression(node.parent) && isLambda(node.parent.right);
  return ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node) || isLambda(node);
}

/** The name in the function's definition. Of overloads, that is the one with the body. @param {ts.Node} name */
function definition(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  // `module.exports = { name }` exports the function under its own name.
  const shorthand = symbol?.declarations?.find(ts.isShorthandPropertyAssignment);
  if (shorthand) symbol = checker.getShorthandAssignmentValueSymbol(shorthand);
  const functions = (symbol?.declarations ?? []).filter(isFunction);
  const found = functions.find((node) => "body" in node && node.body) ?? functions[0];
  return found && files.includes(found.getSourceFile().fileName) ? ts.getNameOfDeclaration(found) : undefined;
}

/** @param {ts.Node} node */
function visit(node) {
  if (ts.isCallExpression(node)) {
    const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
    const target = definition(name);
    console.log([...place(name), ...(target ? [target.getText(), ...place(target)] : ["", "", 0])].join("\t"));
  }
  ts.forEachChild(node, visit);
}

program.getSourceFiles().filter((file) => files.includes(file.fileName)).forEach(visit);
