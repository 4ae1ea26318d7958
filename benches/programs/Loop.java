import java.util.function.IntBinaryOperator;

/** A small loop around one call, to a `lambda` or a `named` class. It prints a line for each round. */
public final class Loop {
    private Loop() {}

    record Mixer(int salt) implements IntBinaryOperator {
        @Override
        public int applyAsInt(int hash, int value) {
            return hash + (value ^ salt) + (value >>> 5);
        }
    }

    static int step(IntBinaryOperator operator, int hash, int value) {
        return operator.applyAsInt(hash, value);
    }

    static int fold(IntBinaryOperator operator, int count) {
        int hash = 0;
        for (int value = 0; value < count; value++) {
            hash = step(operator, hash, value);
        }
        return hash;
    }

    public static void main(String[] arguments) {
        int salt = arguments[0].length();
        IntBinaryOperator lambda = (hash, value) -> hash + (value ^ salt) + (value >>> 5);
        IntBinaryOperator operator = arguments[0].equals("lambda") ? lambda : new Mixer(salt);
        for (int round = 1; round <= 30; round++) {
            int sum = 0;
            for (int pass = 0; pass < 400; pass++) {
                sum += fold(operator, 20_000 + pass);
            }
            System.out.println("round " + round + ": " + sum);
        }
    }
}
