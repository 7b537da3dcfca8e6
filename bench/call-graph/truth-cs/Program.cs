// Writes Roslyn's call edges for the sources in DIR, with the compiler that ships in the .NET 10 SDK.
// Usage: dotnet run --project truth-cs -- DIR OUT  (OUT.jsonl.gz, OUT.other.jsonl.gz)
using System.IO.Compression;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = Path.GetFullPath(args[0]);
var trees = Directory.GetFiles(root, "*.cs", SearchOption.AllDirectories)
    .Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), path: Path.GetRelativePath(root, file).Replace('\\', '/')))
    .ToList();
var libraries = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")!).Split(Path.PathSeparator)
    .Select(file => MetadataReference.CreateFromFile(file));
var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true);
var compilation = CSharpCompilation.Create("corpus", trees, libraries, options);
SortedSet<string> truth = new(StringComparer.Ordinal), other = new(StringComparer.Ordinal);

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    void Unscored(string name) => other.Add($$"""{"file":"{{tree.FilePath}}","name":"{{name}}"}""");
    void Edge(ISymbol target)
    {
        var files = target.OriginalDefinition.DeclaringSyntaxReferences.Select(it => it.SyntaxTree.FilePath).ToList();
        if (files.Count > 1) Unscored(target.Name); // a partial class
        else if (files.Count == 1) truth.Add($$"""{"file":"{{tree.FilePath}}","name":"{{target.Name}}","targetFile":"{{files[0]}}"}""");
    }
    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        if (node is InvocationExpressionSyntax call)
        {
            var name = call.Expression.DescendantNodesAndSelf(it => it is not TypeArgumentListSyntax).OfType<SimpleNameSyntax>().LastOrDefault();
            if (model.GetSymbolInfo(call).Symbol is IMethodSymbol { MethodKind: not MethodKind.DelegateInvoke, ContainingType.TypeKind: not TypeKind.Interface } method)
                Edge(method.ReducedFrom ?? method);
            else if (name != null) Unscored(name.Identifier.ValueText); // not bound, a delegate, or an interface's member
        }
        else if (node is BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax or ArrayCreationExpressionSyntax)
        {
            var type = node is ExpressionSyntax made ? model.GetTypeInfo(made).Type : model.GetSymbolInfo(node).Symbol?.ContainingType;
            if (node is ObjectCreationExpressionSyntax && type?.TypeKind is TypeKind.Class or TypeKind.Struct) Edge(type);
            else if (type != null) Unscored(type.Name);
        }
    }
    foreach (var skipped in tree.GetRoot().DescendantTrivia().Where(it => it.IsKind(SyntaxKind.DisabledTextTrivia)))
        foreach (var word in System.Text.RegularExpressions.Regex.Matches(skipped.ToString(), @"\w+")) Unscored(word.ToString()!);
}

foreach (var (suffix, rows) in new[] { ("", truth), (".other", other) })
{
    using var writer = new StreamWriter(new GZipStream(File.Create($"{args[1]}{suffix}.jsonl.gz"), CompressionLevel.Optimal));
    foreach (var row in rows) writer.Write(row + "\n");
}
Console.WriteLine($"{truth.Count} edges, {other.Count} unscored names");
