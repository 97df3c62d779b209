package io.dxtransform.value.array;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class BraceSyntaxTest {
  @Provide
  Arbitrary<List<String>> elements() {
    Arbitrary<String> odd = Arbitraries.strings().withChars("a ,;{}\"\\\t[=密").ofMaxLength(4);
    return Arbitraries.oneOf(odd, Arbitraries.of("NULL", "null"))
        .injectNull(0.1)
        .list()
        .ofMinSize(1)
        .ofMaxSize(4);
  }

  @Property(tries = 500, seed = "7")
  void whatIsPrintedParsesBackToTheSameElements(@ForAll("elements") List<String> row) {
    BraceSyntax syntax = new BraceSyntax(',');
    for (List<?> array : List.of(row, List.of(row, row))) {
      assertThat(syntax.parse(syntax.print(array)).elements).isEqualTo(array);
    }
  }
}
