/* Follows a script's commands and branches, and picks out the one that launches the training. */

#include "base/report.h"
#include "models/training/import/shell.h"

#include <string.h>

typedef struct {
    FcShell shell;
    const char *path;
    GPtrArray *warnings;
    char *here_end; /* the line that ends a here-document which starts on the next line */
    FcText *launch; /* of the commands that name a model or a layout, that with the most flags */
    int launch_flags;
    int launch_line;
    int rival_line; /* of another such command; 0 for none */
} Script;

static const char *const CLOSERS[] = {"then", "elif", "else", "fi", "do",
                                      "done", "esac", "}",    NULL};

static FcTruth run_list(Script *script, FcTruth runs);
static FcTruth run_command(Script *script, FcTruth runs);

static bool at_word(const FcShell *shell, const char *word) {
    const size_t length = strlen(word);
    return strncmp(shell->cursor, word, length) == 0 &&
           strchr(" \t\n;&|()<>", shell->cursor[length]) != NULL;
}

static bool take_word(FcShell *shell, const char *word) {
    fc_shell_skip_blanks(shell);
    return at_word(shell, word) && fc_shell_take(shell, word);
}

static void expect(FcShell *shell, const char *word, int opening_line) {
    if (!take_word(shell, word) && !(*word == ')' && fc_shell_take(shell, word))) {
        g_autofree char *message = g_strdup_printf("what starts here lacks its '%s'", word);
        fc_shell_fail(shell, opening_line, message);
    }
}

static void skip_lines(Script *script) {
    FcShell *shell = &script->shell;
    for (fc_shell_skip_blanks(shell); fc_shell_take(shell, "\n"); fc_shell_skip_blanks(shell)) {
        while (script->here_end != NULL && *shell->cursor != '\0') {
            const size_t length = strcspn(shell->cursor, "\n");
            g_autofree char *line = g_strndup(shell->cursor, length);
            fc_shell_advance(shell, length + 1);
            if (g_str_equal(g_strstrip(line), script->here_end)) {
                g_clear_pointer(&script->here_end, g_free);
            }
        }
    }
}

/* Words on any number of lines, up to a ')' or the end. */
static FcText *read_items(Script *script) {
    FcShell *shell = &script->shell;
    FcText *items = fc_text_new();
    for (skip_lines(script); strchr(")", *shell->cursor) == NULL; skip_lines(script)) {
        const char *start = shell->cursor;
        const bool group = fc_shell_take(shell, "(");
        g_autoptr(GArray) item = group ? fc_shell_parenthesis(shell) : fc_shell_word(shell);
        fc_shell_advance(shell, shell->cursor == start);
        fc_text_add(shell, items, items->len > 0 ? " " : "", FC_CERTAIN);
        fc_text_add_text(shell, items, item, FC_CERTAIN);
    }
    return items;
}

static bool take_assignment(Script *script) {
    FcShell *shell = &script->shell;
    const size_t length = fc_shell_name_length(shell->cursor);
    const bool appends = shell->cursor[length] == '+';
    if (length == 0 || shell->cursor[length + appends] != '=') {
        return false;
    }
    g_autofree char *name = g_strndup(shell->cursor, length);
    fc_shell_advance(shell, length + appends + 1);
    const int line = shell->line;
    const bool array = fc_shell_take(shell, "(");
    shell->assigning = name;
    shell->extends = appends;
    g_autoptr(GArray) given = array ? read_items(script) : fc_shell_word(shell);
    shell->assigning = NULL;
    if (array) {
        expect(shell, ")", line);
    }
    const FcText *old = g_hash_table_lookup(shell->variables, name);
    FcText *value = fc_text_new();
    if (old != NULL && appends) {
        fc_text_add_text(shell, value, old, FC_CERTAIN);
        fc_text_add(shell, value, array ? " " : "", FC_CERTAIN);
    }
    fc_text_add_text(shell, value, given, FC_CERTAIN);
    /* The branch may not be taken, and then the old value stays. */
    if (old != NULL && shell->runs == FC_MAYBE && !shell->extends) {
        fc_text_add(shell, value, " ", FC_CONDITIONAL);
        fc_text_add_text(shell, value, old, FC_CONDITIONAL);
    }
    fc_shell_set(shell, name, value);
    return true;
}

/* The variable named at the start of `text` now holds what only a run could tell. */
static void forget(FcShell *shell, const char *text) {
    text += strspn(text, " (");
    g_autofree char *name = g_strndup(text, fc_shell_name_length(text));
    g_autofree char *mark = g_strconcat("$", name, NULL);
    FcText *value = fc_text_new();
    fc_text_add(shell, value, mark, FC_COMPUTED);
    fc_shell_set(shell, name, value);
}

static bool take_redirection(Script *script) {
    FcShell *shell = &script->shell;
    const char *symbol = shell->cursor + strspn(shell->cursor, "0123456789");
    symbol += symbol[0] == '&' && symbol[1] == '>';
    if (*symbol != '<' && *symbol != '>') {
        return false;
    }
    const bool here = strspn(symbol, "<") == 2;
    fc_shell_advance(shell, (size_t)(symbol - shell->cursor) + strspn(symbol, "<>&|-"));
    fc_shell_skip_blanks(shell);
    g_autoptr(GArray) target =
        fc_shell_take(shell, "(") ? fc_shell_parenthesis(shell) : fc_shell_word(shell);
    if (here) {
        g_free(script->here_end);
        script->here_end = fc_text_string(target);
    }
    return true;
}

static bool names_training(const FcText *text) {
    g_autofree char *string = fc_text_string(text);
    return g_regex_match_simple("--(num.layers|hidden.size|seq.length|(global|micro).batch.size|"
                                "(tensor|pipeline).model.parallel.size)\\b",
                                string, G_REGEX_RAW, 0);
}

static void consider_launch(Script *script, FcText *command, int line) {
    if (!names_training(command)) {
        return;
    }
    const int flags = fc_text_find_options(command, script->path, NULL, NULL);
    if (script->launch != NULL) {
        g_autofree char *earlier = fc_text_string(script->launch);
        g_autofree char *later = fc_text_string(command);
        if (g_str_equal(earlier, later)) {
            return;
        }
        script->rival_line = flags > script->launch_flags ? script->launch_line : line;
    }
    if (flags > script->launch_flags) {
        g_clear_pointer(&script->launch, g_array_unref);
        script->launch = g_array_ref(command);
        script->launch_flags = flags;
        script->launch_line = line;
    }
}

/* `words` holds at least the command's name. */
static FcTruth follow_command(Script *script, const GPtrArray *words, int line) {
    static const char *const PRINTERS[] = {"echo", "printf", NULL};
    static const char *const SETTERS[] = {"read", "let", "mapfile", NULL};
    FcShell *shell = &script->shell;
    FcText *const *word = (FcText *const *)words->pdata;
    g_autofree char *name = fc_text_string(word[0]);
    if (g_str_equal(name, "test") || (g_str_equal(name, "[") && words->len > 1)) {
        return fc_shell_test(word + 1, words->len - 1 - (*name == '['));
    }
    if (g_str_equal(name, "source") || g_str_equal(name, ".")) {
        fc_lines_add(script->warnings,
                     "%s:%d: the sourced file is not read; give any variables "
                     "that matter with --define",
                     script->path, line);
    } else if (g_str_has_prefix(name, "--")) {
        fc_lines_add(script->warnings,
                     "%s:%d: %s starts a command of its own, and is left out; "
                     "end the line before it with \\",
                     script->path, line, name);
        return FC_MAYBE;
    }
    g_autoptr(GArray) command = fc_text_new();
    for (guint i = 0; i < words->len; i++) {
        g_autofree char *string = fc_text_string(word[i]);
        if (i > 0 && g_strv_contains(SETTERS, name)) {
            forget(shell, string);
        } else if (i > 0 && g_str_equal(name, "unset") && shell->runs == FC_YES) {
            g_hash_table_remove(shell->variables, string);
        }
        fc_text_add_text(shell, command, word[i], FC_CERTAIN);
        fc_text_add(shell, command, " ", FC_CERTAIN);
    }
    if (!g_strv_contains(PRINTERS, name)) {
        consider_launch(script, command, line);
    }
    if (fc_text_certainty(word[0]) != FC_CERTAIN) {
        return FC_MAYBE;
    }
    return g_str_equal(name, "true")                                    ? FC_YES
           : g_str_equal(name, "false") || g_str_equal(name, "getopts") ? FC_NO
                                                                        : FC_MAYBE;
}

static FcTruth run_simple(Script *script) {
    FcShell *shell = &script->shell;
    const int line = shell->line;
    const bool declares = take_word(shell, "export") || take_word(shell, "local") ||
                          take_word(shell, "declare") || take_word(shell, "readonly");
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(fc_text_free);
    for (fc_shell_skip_blanks(shell);; fc_shell_skip_blanks(shell)) {
        if (take_redirection(script) ||
            ((words->len == 0 || declares) && take_assignment(script))) {
            continue;
        }
        if (strchr("\n;&|)", *shell->cursor) != NULL) {
            break;
        }
        g_ptr_array_add(words, fc_shell_take(shell, "(") ? fc_shell_parenthesis(shell)
                                                         : fc_shell_word(shell));
    }
    if (words->len == 0 || declares) {
        return FC_YES;
    }
    return shell->runs == FC_NO ? FC_MAYBE : follow_command(script, words, line);
}

/* After "[[", where operators are plain words. */
static FcTruth run_test(Script *script) {
    FcShell *shell = &script->shell;
    const int line = shell->line;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(fc_text_free);
    for (skip_lines(script); *shell->cursor != '\0' && !at_word(shell, "]]"); skip_lines(script)) {
        const size_t length = MAX(strspn(shell->cursor, "&|"), strspn(shell->cursor, ";()<>") > 0);
        g_autofree char *symbol = g_strndup(shell->cursor, length);
        FcText *word = length > 0 ? fc_text_new() : fc_shell_word(shell);
        fc_text_add(shell, word, symbol, FC_CERTAIN);
        fc_shell_advance(shell, length);
        g_ptr_array_add(words, word);
    }
    expect(shell, "]]", line);
    return words->len > 0 ? fc_shell_test((FcText *const *)words->pdata, words->len) : FC_MAYBE;
}

static void run_if(Script *script, FcTruth runs) {
    FcShell *shell = &script->shell;
    const int line = shell->line;
    do {
        const FcTruth condition = run_list(script, runs);
        expect(shell, "then", line);
        run_list(script, MIN(runs, condition));
        runs = MIN(runs, fc_truth_not(condition));
    } while (take_word(shell, "elif"));
    if (take_word(shell, "else")) {
        run_list(script, runs);
    }
    expect(shell, "fi", line);
}

static void run_case(Script *script, FcTruth runs) {
    FcShell *shell = &script->shell;
    const int line = shell->line;
    fc_shell_skip_blanks(shell);
    g_autoptr(GArray) subject = fc_shell_word(shell);
    skip_lines(script);
    expect(shell, "in", line);
    for (skip_lines(script); *shell->cursor != '\0' && !at_word(shell, "esac");
         skip_lines(script)) {
        FcTruth matches = FC_NO;
        (void)fc_shell_take(shell, "(");
        do {
            fc_shell_skip_blanks(shell);
            g_autoptr(GArray) pattern = fc_shell_word(shell);
            const FcTruth match = fc_shell_matches(subject, pattern);
            matches = MAX(matches, match);
            fc_shell_skip_blanks(shell);
        } while (fc_shell_take(shell, "|"));
        expect(shell, ")", shell->line);
        run_list(script, MIN(runs, matches));
        runs = MIN(runs, fc_truth_not(matches));
        (void)fc_shell_take(shell, ";;");
    }
    expect(shell, "esac", line);
}

/* The body is followed once, as a branch that may not be taken. */
static void run_loop(Script *script, bool conditional, FcTruth runs) {
    FcShell *shell = &script->shell;
    const int line = shell->line;
    fc_shell_skip_blanks(shell);
    if (!conditional) {
        forget(shell, shell->cursor);
    }
    const FcTruth enters = run_list(script, conditional ? runs : FC_NO);
    expect(shell, "do", line);
    run_list(script, conditional && enters == FC_NO ? FC_NO : MIN(runs, FC_MAYBE));
    expect(shell, "done", line);
}

/* "function name", "name()" or both. */
static bool take_function_head(FcShell *shell) {
    const bool keyword = take_word(shell, "function");
    fc_shell_skip_blanks(shell);
    const size_t length = strcspn(shell->cursor, " \t\n;&|(){<>=\"'$");
    const size_t gap = strspn(shell->cursor + length, " \t");
    const bool brackets = length > 0 && strncmp(shell->cursor + length + gap, "()", 2) == 0;
    fc_shell_advance(shell, brackets ? length + gap + 2 : keyword ? length : 0);
    return keyword || brackets;
}

static void run_arithmetic(FcShell *shell) {
    g_autoptr(GArray) inside = fc_shell_parenthesis(shell);
    g_autofree char *text = fc_text_string(inside);
    if (g_regex_match_simple("^\\(\\s*\\w+\\s*([-+*/]?=[^=]|\\+\\+|--)", text, G_REGEX_RAW, 0)) {
        forget(shell, text);
    }
}

static FcTruth run_compound(Script *script, FcTruth runs) {
    FcShell *shell = &script->shell;
    const int line = shell->line;
    FcTruth status = FC_MAYBE;
    if (take_word(shell, "!")) {
        status = fc_truth_not(run_command(script, runs));
    } else if (take_word(shell, "[[")) {
        status = run_test(script);
    } else if (take_word(shell, "if")) {
        run_if(script, runs);
    } else if (take_word(shell, "case")) {
        run_case(script, runs);
    } else if (take_word(shell, "while")) {
        run_loop(script, true, runs);
    } else if (take_word(shell, "for") || take_word(shell, "until")) {
        run_loop(script, false, runs);
    } else if (take_word(shell, "{")) {
        status = run_list(script, runs);
        expect(shell, "}", line);
    } else if (fc_shell_take(shell, "(")) {
        if (*shell->cursor == '(') {
            run_arithmetic(shell);
        } else {
            run_list(script, MIN(runs, FC_MAYBE));
            expect(shell, ")", line);
        }
    } else if (take_function_head(shell)) {
        run_command(script, MIN(runs, FC_MAYBE));
    } else {
        status = run_simple(script);
    }
    return status;
}

static FcTruth run_command(Script *script, FcTruth runs) {
    FcShell *shell = &script->shell;
    skip_lines(script);
    shell->runs = runs;
    const FcTruth status = fc_shell_descend(shell) ? run_compound(script, runs) : FC_MAYBE;
    shell->depth--;
    do {
        fc_shell_skip_blanks(shell);
    } while (take_redirection(script));
    return status;
}

static FcTruth run_chain(Script *script, FcTruth runs) {
    FcShell *shell = &script->shell;
    for (FcTruth status = run_command(script, runs);;) {
        if (fc_shell_take(shell, "&&")) {
            const FcTruth next = run_command(script, MIN(runs, status));
            status = MIN(status, next);
        } else if (fc_shell_take(shell, "||")) {
            const FcTruth next = run_command(script, MIN(runs, fc_truth_not(status)));
            status = MAX(status, next);
        } else if (fc_shell_take(shell, "|&") || fc_shell_take(shell, "|")) {
            run_command(script, runs);
            status = FC_MAYBE;
        } else {
            return status;
        }
    }
}

static bool at_closer(const FcShell *shell) {
    for (const char *const *closer = CLOSERS; *closer != NULL; closer++) {
        if (at_word(shell, *closer)) {
            return true;
        }
    }
    return strchr(")", *shell->cursor) != NULL || strncmp(shell->cursor, ";;", 2) == 0;
}

/* Gives the last command's status. */
static FcTruth run_list(Script *script, FcTruth runs) {
    FcShell *shell = &script->shell;
    FcTruth status = FC_MAYBE;
    for (skip_lines(script); !at_closer(shell); skip_lines(script)) {
        if (!fc_shell_take(shell, ";") && !fc_shell_take(shell, "&")) {
            status = run_chain(script, runs);
        }
    }
    return status;
}

/* A file that is meant to be sourced sets its variables and launches nothing. */
static void launch_variables(Script *script) {
    g_autoptr(GArray) command = fc_text_new();
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(script->shell.variables), (GCompareFunc)g_strcmp0);
    for (const GList *name = names; name != NULL; name = name->next) {
        const FcText *value = g_hash_table_lookup(script->shell.variables, name->data);
        if (fc_text_find_options(value, script->path, NULL, NULL) > 0) {
            fc_text_add_text(&script->shell, command, value, FC_CERTAIN);
            fc_text_add(&script->shell, command, "\n", FC_CERTAIN);
        }
    }
    consider_launch(script, command, 0);
    if (script->launch != NULL) {
        fc_lines_add(script->warnings,
                     "%s: no command uses the arguments, so those in every "
                     "variable are read",
                     script->path);
    }
}

static void follow(Script *script) {
    FcShell *shell = &script->shell;
    skip_lines(script);
    if (g_str_has_prefix(shell->cursor, "--")) {
        script->launch = read_items(script);
    } else {
        run_list(script, FC_YES);
    }
    if (*shell->cursor != '\0') {
        fc_shell_fail(shell, shell->line, "this closes something that was not opened");
    }
    if (script->launch == NULL) {
        launch_variables(script);
    }
    if (script->rival_line > 0) {
        fc_lines_add(script->warnings,
                     "%s:%d: this command is read, and not the other launch on line %d",
                     script->path, script->launch_line, script->rival_line);
    }
}

bool fc_options_read_script(const char *text, const char *path, const char *const *variables,
                            FcOptions *options, GPtrArray *warnings, GError **error) {
    g_autoptr(GHashTable) table =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, fc_text_free);
    Script script = {.shell = {.cursor = text, .line = 1, .variables = table, .runs = FC_YES},
                     .path = path,
                     .warnings = warnings};
    for (; *variables != NULL; variables++) {
        const size_t length = fc_shell_name_length(*variables);
        if (length == 0 || (*variables)[length] != '=') {
            return fc_fail(error, "--define %s: write it as NAME=VALUE, like TP=8", *variables);
        }
        FcText *value = fc_text_new();
        fc_text_add(&script.shell, value, *variables + length + 1, FC_CERTAIN);
        g_hash_table_replace(table, g_strndup(*variables, length), value);
    }
    follow(&script);
    g_free(script.here_end);
    g_autoptr(GArray) launch = script.launch;
    g_autoptr(GError) cause = script.shell.error;
    if (cause != NULL && strstr(text, "--") != NULL) {
        return fc_fail(error, "%s:%d: %s; mend the script, or import the log of a run", path,
                       script.shell.error_line, cause->message);
    }
    return (launch != NULL && fc_text_find_options(launch, path, options, warnings) > 0) ||
           fc_fail(error,
                   "%s: no training arguments, such as --num-layers, were found; give a Hugging "
                   "Face config.json, or a Megatron-LM or MindSpeed script, argument list or log",
                   path);
}
