/** Starts the solution beside this file, because the judge always starts the class Main. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        java.lang.reflect.Method main = Class.forName("MAIN_CLASS").getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) arguments);
    }
}
