//! The node's costing functions, in its saturating arithmetic.

use std::num::Saturating;

type Cost = Saturating<i64>;

/// The sizes of a builtin's first four arguments.
pub(crate) type Sizes = [i64; 4];

/// How a cost depends on the argument sizes. A number is the position of the argument that counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Fixed,
    Linear(u8),
    Quadratic(u8),
    Sum,
    Product,
    Smaller,
    Larger,
    Difference,
    /// Linear for equal sizes, else constant.
    Diagonal,
    LastTwo,
    LargerOfLastTwo,
    WidthOrLinear,
    ExpMod,
    Interaction,
    Containment,
    /// From protocol 11, a symmetric division by a longer number swaps the sizes.
    Division {
        symmetric: bool,
    },
    /// The memory of `modInteger` and `remainderInteger`, which depends on the semantics variant.
    Remainder,
}

/// A shape with its parameters, in the order of the cost model.
#[derive(Clone, Copy)]
pub(super) struct Formula {
    shape: Shape,
    parameters: [Cost; 8],
    v3: bool,
    van_rossem: bool,
}

impl Formula {
    /// Takes as many parameters as the shape has.
    pub(super) fn read(
        shape: Shape,
        v3: bool,
        van_rossem: bool,
        source: &mut impl Iterator<Item = i64>,
    ) -> Self {
        use Shape::*;
        let count = match shape {
            Fixed => 1,
            Division { .. } if v3 => 8,
            Remainder if v3 => 2,
            Quadratic(_) | Difference | Diagonal | LastTwo | ExpMod | Remainder => 3,
            Division { .. } => 3,
            Interaction | Containment => 4,
            Linear(_) | Sum | Product | Smaller | Larger | LargerOfLastTwo | WidthOrLinear => 2,
        };
        let mut parameters = [Saturating(0); 8];
        for (parameter, value) in parameters[..count].iter_mut().zip(source) {
            parameter.0 = value;
        }
        Self {
            shape,
            parameters,
            v3,
            van_rossem,
        }
    }

    /// A size past which a linear or quadratic formula costs more than `available`; at least -1.
    pub(super) fn affordable_size(&self, available: i64) -> i64 {
        let [intercept, slope, square, ..] = self.parameters.map(|parameter| parameter.0);
        match slope {
            _ if slope < 0 || square < 0 => i64::MAX,
            _ if intercept > available => -1,
            0 => i64::MAX,
            _ => available.saturating_sub(intercept) / slope,
        }
    }

    #[inline(always)]
    pub(super) fn cost(&self, sizes: &Sizes) -> i64 {
        let [a, b, c, d, ..] = self.parameters;
        let (x, y, z) = (
            Saturating(sizes[0]),
            Saturating(sizes[1]),
            Saturating(sizes[2]),
        );
        let size = |position: u8| Saturating(sizes[usize::from(position & 3)]);
        let cost = match self.shape {
            Shape::Fixed => a,
            Shape::Linear(position) => a + b * size(position),
            Shape::Quadratic(position) => {
                a + (c * size(position) * size(position) + b * size(position))
            }
            Shape::Sum => a + b * (x + y),
            Shape::Product => a + b * (x * y),
            Shape::Smaller => a + b * x.min(y),
            Shape::Larger => a + b * x.max(y),
            Shape::Diagonal if x == y => b + c * x,
            Shape::Diagonal => a,
            Shape::LastTwo => a + (b * y + c * z),
            Shape::LargerOfLastTwo => a + b * y.max(z),
            Shape::WidthOrLinear if y.0 == 0 => a + b * z,
            Shape::WidthOrLinear => y,
            Shape::ExpMod => {
                let cost = a + b * y * z + c * y * z * z;
                if x <= z {
                    cost
                } else {
                    cost + Saturating(cost.0.div_euclid(2))
                }
            }
            Shape::Interaction => b * x + c * y + d * (x * y) + a,
            Shape::Containment if x < y => a,
            Shape::Containment => b + (c * x + d * y),
            Shape::Remainder if self.v3 => a + b * y,
            Shape::Remainder if self.van_rossem => a + c * y,
            Shape::Difference | Shape::Remainder => a + c * b.max(x - y),
            Shape::Division { symmetric } if x < y && !(symmetric && self.van_rossem) => a,
            Shape::Division { .. } => self.division(x.max(y), x.min(y)),
        };
        cost.0
    }

    fn division(&self, x: Cost, y: Cost) -> Cost {
        if !self.v3 {
            let [_, intercept, slope, ..] = self.parameters;
            return intercept + slope * (x * y);
        }
        let [_, c00, c01, c02, c10, c11, c20, minimum] = self.parameters;
        minimum.max(c00 + c10 * x + c01 * y + c20 * x * x + c11 * x * y + c02 * y * y)
    }
}
