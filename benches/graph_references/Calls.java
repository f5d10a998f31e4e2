import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Prints the calls under the working folder as javac resolves them: file, line, name, and the definition's place. */
final class Calls extends TreePathScanner<Void, Void> {
    private static final Path ROOT = Path.of("").toAbsolutePath();
    private final Trees trees;

    private Calls(Trees trees) {
        this.trees = trees;
    }

    public static void main(String[] flags) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<Path> files = Files.walk(ROOT).filter(path -> path.toString().endsWith(".java")).toList();
        var sources = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(files);
        JavacTask task = (JavacTask) compiler.getTask(null, null, null, List.of(flags), null, sources);
        Iterable<? extends CompilationUnitTree> units = task.parse();
        task.analyze();
        units.forEach(unit -> new Calls(Trees.instance(task)).scan(unit, null));
    }

    private static String place(CompilationUnitTree unit, long position) {
        return ROOT.relativize(Path.of(unit.getSourceFile().toUri())) + "\t" + unit.getLineMap().getLineNumber(position);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void nothing) {
        CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
        long end = trees.getSourcePositions().getEndPosition(unit, call.getMethodSelect());
        Element method = trees.getElement(getCurrentPath());
        if (end > 0 && method != null && method.getKind() == ElementKind.METHOD) {
            System.out.println(place(unit, end - 1) + "\t" + method.getSimpleName() + "\t" + definition(method));
        }
        return super.visitMethodInvocation(call, nothing);
    }

    private String definition(Element method) {
        TreePath path = trees.getPath(method);
        if (path == null || !(path.getLeaf() instanceof MethodTree declaration)) {
            return "\t0";
        }
        CompilationUnitTree unit = path.getCompilationUnit();
        int afterType = (int) trees.getSourcePositions().getEndPosition(unit, declaration.getReturnType());
        try {
            String text = unit.getSourceFile().getCharContent(true).toString();
            return afterType < 0 ? "\t0" : place(unit, text.indexOf(declaration.getName().toString(), afterType));
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
    }
}
