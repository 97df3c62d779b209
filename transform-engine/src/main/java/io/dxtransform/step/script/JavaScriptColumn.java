package io.dxtransform.step.script;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import java.math.BigDecimal;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.NativeJavaClass;
import org.mozilla.javascript.Scriptable;

/** A numeric Column's class for JavaScript, whose one kind of number fits several constructors. */
@SuppressWarnings("serial")
final class JavaScriptColumn extends NativeJavaClass {
  JavaScriptColumn(Scriptable scope, Class<?> type) {
    super(scope, type);
  }

  @Override
  public Scriptable construct(Context context, Scriptable scope, Object[] arguments) {
    Object value = arguments.length == 0 ? null : Context.jsToJava(arguments[0], Object.class);
    String text = null;
    if (value instanceof BigDecimal) {
      text = ((BigDecimal) value).toPlainString();
    } else if (value != null) {
      text = Context.toString(arguments[0]);
    }
    Column column =
        getClassObject().equals(LongColumn.class) ? new LongColumn(text) : new DoubleColumn(text);
    return context.getWrapFactory().wrapNewObject(context, scope, column);
  }
}
