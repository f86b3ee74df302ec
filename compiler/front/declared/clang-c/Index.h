/* The part of libclang's C interface that the front end uses, for building a wheel: the libclang
 * that pip installs has no headers. That interface keeps its layouts and numbers in every version.
 *
 * `make check-install-sources` checks that this gives the same machine code as the real header. */
#ifndef DECLARED_CLANG_C_INDEX_H
#define DECLARED_CLANG_C_INDEX_H

enum CXCursorKind {
    CXCursor_StructDecl = 2,
    CXCursor_UnionDecl = 3,
    CXCursor_EnumDecl = 5,
    CXCursor_FieldDecl = 6,
    CXCursor_EnumConstantDecl = 7,
    CXCursor_FunctionDecl = 8,
    CXCursor_VarDecl = 9,
    CXCursor_ParmDecl = 10,
    CXCursor_TypedefDecl = 20,
    CXCursor_TypeRef = 43,
    CXCursor_UnexposedExpr = 100,
    CXCursor_DeclRefExpr = 101,
    CXCursor_MemberRefExpr = 102,
    CXCursor_CallExpr = 103,
    CXCursor_IntegerLiteral = 106,
    CXCursor_FloatingLiteral = 107,
    CXCursor_ImaginaryLiteral = 108,
    CXCursor_StringLiteral = 109,
    CXCursor_CharacterLiteral = 110,
    CXCursor_ParenExpr = 111,
    CXCursor_UnaryOperator = 112,
    CXCursor_ArraySubscriptExpr = 113,
    CXCursor_BinaryOperator = 114,
    CXCursor_CompoundAssignOperator = 115,
    CXCursor_ConditionalOperator = 116,
    CXCursor_CStyleCastExpr = 117,
    CXCursor_CompoundLiteralExpr = 118,
    CXCursor_InitListExpr = 119,
    CXCursor_AddrLabelExpr = 120,
    CXCursor_StmtExpr = 121,
    CXCursor_GenericSelectionExpr = 122,
    CXCursor_CXXBoolLiteralExpr = 130,
    CXCursor_CXXNullPtrLiteralExpr = 131,
    CXCursor_UnaryExpr = 136,
    CXCursor_UnexposedStmt = 200,
    CXCursor_LabelStmt = 201,
    CXCursor_CompoundStmt = 202,
    CXCursor_CaseStmt = 203,
    CXCursor_DefaultStmt = 204,
    CXCursor_IfStmt = 205,
    CXCursor_SwitchStmt = 206,
    CXCursor_WhileStmt = 207,
    CXCursor_DoStmt = 208,
    CXCursor_ForStmt = 209,
    CXCursor_GotoStmt = 210,
    CXCursor_IndirectGotoStmt = 211,
    CXCursor_ContinueStmt = 212,
    CXCursor_BreakStmt = 213,
    CXCursor_ReturnStmt = 214,
    CXCursor_GCCAsmStmt = 215,
    CXCursor_NullStmt = 230,
    CXCursor_DeclStmt = 231,
    CXCursor_AsmLabelAttr = 407,
    CXCursor_AlignedAttr = 441,
};

enum CXTypeKind {
    CXType_Invalid = 0,
    CXType_Void = 2,
    CXType_Bool = 3,
    CXType_Char_U = 4,
    CXType_UChar = 5,
    CXType_UShort = 8,
    CXType_UInt = 9,
    CXType_ULong = 10,
    CXType_ULongLong = 11,
    CXType_UInt128 = 12,
    CXType_Char_S = 13,
    CXType_SChar = 14,
    CXType_Short = 16,
    CXType_Int = 17,
    CXType_Long = 18,
    CXType_LongLong = 19,
    CXType_Int128 = 20,
    CXType_Float = 21,
    CXType_Double = 22,
    CXType_LongDouble = 23,
    CXType_NullPtr = 24,
    CXType_Complex = 100,
    CXType_Pointer = 101,
    CXType_Record = 105,
    CXType_Enum = 106,
    CXType_Typedef = 107,
    CXType_FunctionNoProto = 110,
    CXType_FunctionProto = 111,
    CXType_ConstantArray = 112,
    CXType_IncompleteArray = 114,
    CXType_VariableArray = 115,
    CXType_Auto = 118,
    CXType_Elaborated = 119,
};

enum CXChildVisitResult { CXChildVisit_Continue = 1, CXChildVisit_Recurse = 2 };
enum CXDiagnosticSeverity { CXDiagnostic_Error = 3 };
enum CXEvalResultKind { CXEval_Int = 1, CXEval_Float = 2 };
enum CXLinkageKind { CXLinkage_NoLinkage = 1, CXLinkage_Internal = 2, CXLinkage_External = 4 };
enum CXTLSKind { CXTLS_None = 0 };
enum CXTranslationUnit_Flags { CXTranslationUnit_KeepGoing = 512 };
enum CXVisitorResult { CXVisit_Continue = 1 };
enum CX_StorageClass { CX_SC_Extern = 2 };

typedef void *CXClientData, *CXDiagnostic, *CXEvalResult, *CXFile, *CXIndex;
typedef struct CXTranslationUnitImpl *CXTranslationUnit;

typedef struct {
    enum CXCursorKind kind;
    int number;
    const void *data[3];
} CXCursor;

typedef struct {
    enum CXTypeKind kind;
    void *data[2];
} CXType;

typedef struct {
    const void *pointer;
    unsigned number;
} CXString;

typedef struct {
    const void *pointers[2];
    unsigned number;
} CXSourceLocation;

typedef struct {
    const void *pointers[2];
    unsigned first, last;
} CXSourceRange;

struct CXUnsavedFile {
    const char *name, *text;
    unsigned long length;
};

typedef enum CXChildVisitResult (*CXCursorVisitor)(CXCursor, CXCursor parent, CXClientData);
typedef enum CXVisitorResult (*CXFieldVisitor)(CXCursor, CXClientData);

/* Strings */
const char *clang_getCString(CXString);
void clang_disposeString(CXString);
CXString clang_getClangVersion(void);

/* Parsing */
CXIndex clang_createIndex(int excludes_precompiled, int prints_diagnostics);
void clang_disposeIndex(CXIndex);
unsigned clang_parseTranslationUnit2(CXIndex, const char *name, const char *const *flags,
                                     int nflags, struct CXUnsavedFile *files, unsigned nfiles,
                                     unsigned options, CXTranslationUnit *);
void clang_disposeTranslationUnit(CXTranslationUnit);

/* Diagnostics */
unsigned clang_getNumDiagnostics(CXTranslationUnit);
CXDiagnostic clang_getDiagnostic(CXTranslationUnit, unsigned);
void clang_disposeDiagnostic(CXDiagnostic);
CXString clang_getDiagnosticCategoryText(CXDiagnostic);
CXSourceLocation clang_getDiagnosticLocation(CXDiagnostic);
CXString clang_getDiagnosticOption(CXDiagnostic, CXString *opposite);
enum CXDiagnosticSeverity clang_getDiagnosticSeverity(CXDiagnostic);
CXString clang_getDiagnosticSpelling(CXDiagnostic);

/* Places */
CXFile clang_getFile(CXTranslationUnit, const char *name);
CXSourceLocation clang_getLocationForOffset(CXTranslationUnit, CXFile, unsigned);
void clang_getExpansionLocation(CXSourceLocation, CXFile *, unsigned *line, unsigned *column,
                                unsigned *offset);
CXSourceLocation clang_getRangeStart(CXSourceRange);
CXSourceLocation clang_getRangeEnd(CXSourceRange);
unsigned clang_equalRanges(CXSourceRange, CXSourceRange);

/* Finding cursors */
CXCursor clang_getNullCursor(void);
CXCursor clang_getTranslationUnitCursor(CXTranslationUnit);
CXCursor clang_getCursor(CXTranslationUnit, CXSourceLocation);
CXCursor clang_getCursorDefinition(CXCursor);
CXCursor clang_getCursorReferenced(CXCursor);
CXCursor clang_Cursor_getArgument(CXCursor, unsigned);
CXCursor clang_Cursor_getVarDeclInitializer(CXCursor);
unsigned clang_visitChildren(CXCursor, CXCursorVisitor, CXClientData);

/* Facts about a cursor */
unsigned clang_equalCursors(CXCursor, CXCursor);
unsigned clang_isAttribute(enum CXCursorKind);
unsigned clang_isExpression(enum CXCursorKind);
unsigned clang_isCursorDefinition(CXCursor);
unsigned clang_isInvalidDeclaration(CXCursor);
CXString clang_getCursorKindSpelling(enum CXCursorKind);
CXString clang_getCursorSpelling(CXCursor);
CXSourceRange clang_getCursorExtent(CXCursor);
CXSourceLocation clang_getCursorLocation(CXCursor);
enum CXLinkageKind clang_getCursorLinkage(CXCursor);
enum CXTLSKind clang_getCursorTLSKind(CXCursor);
CXType clang_getCursorType(CXCursor);
CXType clang_getCursorResultType(CXCursor);
CXType clang_getEnumDeclIntegerType(CXCursor);
CXType clang_getTypedefDeclUnderlyingType(CXCursor);
int clang_getFieldDeclBitWidth(CXCursor);
int clang_Cursor_getNumArguments(CXCursor);
long long clang_Cursor_getOffsetOfField(CXCursor);
enum CX_StorageClass clang_Cursor_getStorageClass(CXCursor);
CXTranslationUnit clang_Cursor_getTranslationUnit(CXCursor);
unsigned clang_Cursor_hasAttrs(CXCursor);
int clang_Cursor_hasVarDeclGlobalStorage(CXCursor);
unsigned clang_Cursor_isFunctionInlined(CXCursor);
int clang_Cursor_isNull(CXCursor);

/* Constants */
CXEvalResult clang_Cursor_Evaluate(CXCursor);
void clang_EvalResult_dispose(CXEvalResult);
enum CXEvalResultKind clang_EvalResult_getKind(CXEvalResult);
double clang_EvalResult_getAsDouble(CXEvalResult);
int clang_EvalResult_getAsInt(CXEvalResult);
long long clang_EvalResult_getAsLongLong(CXEvalResult);

/* Types */
unsigned clang_equalTypes(CXType, CXType);
unsigned clang_isConstQualifiedType(CXType);
unsigned clang_isVolatileQualifiedType(CXType);
unsigned clang_isFunctionTypeVariadic(CXType);
int clang_getNumArgTypes(CXType);
CXType clang_getArgType(CXType, unsigned);
CXType clang_getArrayElementType(CXType);
long long clang_getArraySize(CXType);
CXType clang_getCanonicalType(CXType);
CXType clang_getElementType(CXType);
CXType clang_getPointeeType(CXType);
CXType clang_getResultType(CXType);
CXCursor clang_getTypeDeclaration(CXType);
CXString clang_getTypeSpelling(CXType);
CXString clang_getTypedefName(CXType);
long long clang_Type_getAlignOf(CXType);
long long clang_Type_getSizeOf(CXType);
CXType clang_Type_getNamedType(CXType);
unsigned clang_Type_visitFields(CXType, CXFieldVisitor, CXClientData);

#endif
