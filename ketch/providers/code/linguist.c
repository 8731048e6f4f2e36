#include "ketch/providers/code/linguist.h"

#include "base/alloc.h"
#include "base/span.h"

static const char *const aliases[][2] = {
	{ "bash", "Shell" },
	{ "cpp", "C++" },
	{ "cs", "C#" },
	{ "csharp", "C#" },
	{ "docker", "Dockerfile" },
	{ "elisp", "Emacs Lisp" },
	{ "fsharp", "F#" },
	{ "golang", "Go" },
	{ "js", "JavaScript" },
	{ "kt", "Kotlin" },
	{ "latex", "TeX" },
	{ "make", "Makefile" },
	{ "md", "Markdown" },
	{ "objc", "Objective-C" },
	{ "proto", "Protocol Buffer" },
	{ "protobuf", "Protocol Buffer" },
	{ "ps1", "PowerShell" },
	{ "py", "Python" },
	{ "rb", "Ruby" },
	{ "rs", "Rust" },
	{ "rst", "reStructuredText" },
	{ "sh", "Shell" },
	{ "terraform", "HCL" },
	{ "ts", "TypeScript" },
	{ "vim", "Vim script" },
	{ "wasm", "WebAssembly" },
	{ "yml", "YAML" },
	{ "zsh", "Shell" },
};

/* The better known of those that are not simply capitalised. */
static const char irregular_names[] =
	"ABAP,ABNF,ActionScript,AIDL,AngelScript,ANTLR,ApacheConf,APL,AppleScript,ArkTS,"
	"AsciiDoc,ASN.1,ASP.NET,AspectJ,AutoHotkey,AutoIt,BASIC,BibTeX,BitBake,BQN,Classic ASP,"
	"CMake,COBOL,CodeQL,CoffeeScript,ColdFusion,CSS,CSV,CUE,DTrace,EBNF,EditorConfig,edn,"
	"EJS,fish,FlatBuffers,FreeBASIC,FreeMarker,GAP,GDB,GDScript,GDShader,GLSL,GN,"
	"Gradle Kotlin DSL,GraphQL,Graphviz (DOT),HAProxy,HCL,HIP,HLSL,HOCON,HTML,HTML+EEX,"
	"HTML+ERB,HTML+PHP,HTML+Razor,HTTP,IDL,INI,JavaScript,JCL,jq,JSON,JSON with Comments,"
	"JSON5,JSONLD,JSX,KDL,LabVIEW,LilyPond,LiveScript,LLVM,LookML,MATLAB,Maven POM,MDX,MLIR,"
	"MoonBit,MoonScript,MQL4,MQL5,NetLogo,NSIS,Objective-C,Objective-C++,OCaml,OpenCL,"
	"OpenQASM,OpenSCAD,PHP,PlantUML,PLpgSQL,PLSQL,PostCSS,PostScript,PowerShell,PureScript,"
	"QMake,QML,RAML,RBS,RDoc,ReScript,reStructuredText,REXX,RMarkdown,RobotFramework,RON,"
	"RPM Spec,SAS,SCSS,sed,SELinux Policy,ShaderLab,ShellSession,SmPL,SMT,SourcePawn,SPARQL,"
	"SQL,SSH Config,Standard ML,SuperCollider,SVG,SWIG,SystemVerilog,templ,TeX,TLA,TOML,"
	"TSQL,TSV,TSX,TypeScript,TypeSpec,VBA,VBScript,VCL,VHDL,Vim script,Visual Basic .NET,"
	"WDL,WebAssembly,WebIDL,WGSL,XML,XQuery,XSLT,YAML,YANG,YARA,";

static char *capitalised(const char *words)
{
	char *name = xstrdup(words);

	for (char *c = name; *c; c++)
		if (c == name || c[-1] == ' ')
			*c = ascii_upper(*c);
	return name;
}

char *linguist_name(const char *language)
{
	FOR_EACH(pair, aliases)
		if (strcasecmp(language, (*pair)[0]) == 0 || strcasecmp(language, (*pair)[1]) == 0)
			return xstrdup((*pair)[1]);
	for (struct span rest = span_of(irregular_names); rest.len;) {
		struct span name = span_cut(&rest, ',');

		if (span_equals_nocase(name, language))
			return span_dup(name);
	}
	return capitalised(language);
}
