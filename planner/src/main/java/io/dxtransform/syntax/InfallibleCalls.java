package io.dxtransform.syntax;

import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.table.Kind;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognizes calls such as {@code lower(name)}, which fail on no value on PostgreSQL. */
final class InfallibleCalls {
  /** The calls without their brackets, with C for the column and N for a small whole number. */
  private static final Pattern OF_TEXT =
      Pattern.compile(
          "(LOWER|UPPER|LENGTH|CHAR_LENGTH|[BLR]?TRIM) C|(LEFT|RIGHT) C , N|SUBSTR(ING)? C , N( , N)?|SUBSTRING C FROM N( FOR N)?");

  private static final Pattern OF_DATE = Pattern.compile("EXTRACT (YEAR|QUARTER|MONTH|DAY) FROM C");
  private static final int LONGEST = 16;

  private InfallibleCalls() {}

  /** The column of such a call that starts at an index, or null. */
  static @Nullable DottedName columnAt(Tokens tokens, Origins origins, Block block, int from) {
    Token function = tokens.get(from);
    if (function.type() != Token.Type.WORD
        || !tokens.get(from + 1).is("(")
        || tokens.partner(from + 1) > from + LONGEST) {
      return null;
    }
    DottedName column = DottedName.column(tokens, from + (function.is("EXTRACT") ? 4 : 2));
    if (column == null) {
      return null;
    }
    StringBuilder form = new StringBuilder(function.keyword());
    for (int at = from + 2; at < tokens.partner(from + 1); at++) {
      Token token = tokens.get(at);
      if (at == column.span().from()) {
        form.append(" C");
        at = column.span().to() - 1;
      } else if (token.type() == Token.Type.NUMBER && token.text().matches("\\d{1,6}")) {
        form.append(" N");
      } else {
        form.append(' ')
            .append(token.keyword().length() == 1 && !token.is(",") ? "?" : token.keyword());
      }
    }
    Kind kind = origins.kind(block, column);
    Pattern forms =
        kind == Kind.STRING ? OF_TEXT : kind == Kind.DATE || kind == Kind.DATETIME ? OF_DATE : null;
    return forms != null && forms.matcher(form).matches() ? column : null;
  }
}
